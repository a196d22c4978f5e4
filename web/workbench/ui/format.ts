/** Numbers as people read them. */
export function fixed(value: number, least: number, most = least): string {
  const text = value.toLocaleString("en", { minimumFractionDigits: least, maximumFractionDigits: most });
  return text.replace(/^-(?=[0.]*$)/, "");
}

export function count(value: number): string {
  return fixed(value, 0);
}

/** With the decimals that it has, and never an exponent. */
export function plain(value: number): string {
  return fixed(value, 0, 6);
}

export function metres(value: number, decimals = 1): string {
  return `${fixed(value, decimals)} m`;
}

/** To three or four digits. */
export function length(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e4) return `${fixed(value / 1e3, 0, 1)} km`;
  return `${fixed(value, 0, size >= 100 ? 0 : size >= 10 ? 1 : size >= 0.1 ? 2 : 6)} m`;
}

/** The greatest of 1, 2 and 5 times a power of ten that is no more than a value. */
export function roundDown(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((factor) => factor * power <= value) ?? 1);
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function degrees(value: number): string {
  return `${Math.round(value)}°`;
}

/** Formats a number, with fewer decimals the larger it is. */
export function amount(value: number): string {
  const size = Math.abs(value);
  return fixed(value, size >= 1e4 ? 0 : size >= 1 || size < 5e-4 ? 1 : 3);
}

export function megabytes(bytes: number): string {
  return `${fixed(bytes / 1e6, 1)} MB`;
}

const TIME_UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** @param time Milliseconds since 1970. */
export function ago(time: number): string {
  const past = Date.now() - time;
  const [unit, span] = TIME_UNITS.find(([, each]) => past >= each) ?? [];
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(past / span), unit) : "just now";
}
