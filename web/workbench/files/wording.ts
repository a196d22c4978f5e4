/** Words the library's errors and notes in the names of the workbench's own controls. */
import { explain, type Problem } from "terrane";

/** The label of the control that sets each option of the library's, or a phrase for one that several controls set. */
export type Labels = Readonly<Record<string, string | { phrase: string } | undefined>>;

function problemOf(thrown: unknown): Problem {
  const hasMessage = typeof thrown === "object" && thrown !== null && "message" in thrown;
  return hasMessage ? (thrown as Problem) : { message: String(thrown) };
}

/** The options that an error or a note blames, or offers as remedies. */
export function optionsOf(thrown: unknown): string[] {
  const { option, remedies = [] } = problemOf(thrown);
  return option === undefined ? remedies : [option, ...remedies];
}

/**
 * The text of a note, or of whatever was thrown. Advice that needs an option without a control is left out.
 * @param named The name of the file that a heading names already.
 */
export function wording(thrown: unknown, labels: Labels = {}, named?: string): string {
  const problem = problemOf(thrown);
  const text = explain(problem, (option) => {
    // A part of an option, such as "resolution[1]", has that option's controls, and "pyramid.bounds" those of "bounds".
    const label = option
      .split(/[.[\]]/)
      .map((part) => labels[part])
      .findLast(Boolean);
    return typeof label === "string" ? `"${label}"` : label?.phrase;
  });
  const path = problem.file;
  return path && path.split("/").at(-1) !== named ? `${path}: ${text}` : text;
}
