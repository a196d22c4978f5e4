import type { DisposableHandle } from "terrane";

/** `dispose`, also as `Symbol.dispose` where the platform has that. */
export function disposable(dispose: () => void): DisposableHandle {
  const key = (Symbol as { dispose?: symbol }).dispose;
  return { dispose, ...(key && { [key]: dispose }) } as DisposableHandle;
}
