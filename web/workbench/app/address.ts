/** The page's own address says what is open, so that it survives a reload and can be shared. */
import { redactUrl } from "terrane";
import type { Autosave } from "./project/autosave.js";
import type { WorkRecord } from "./project/record.js";
import { listWork } from "./project/store.js";
import { watchAll } from "../ui/signal.js";
import { ago } from "../ui/format.js";
import { importTexts, parseImportTexts } from "../files/import-options.js";
import { fileQuery, type Opener } from "./opener.js";
import type { Workbench } from "./workbench.js";
import { readRecipe, recipeQuery } from "../files/recipe.js";
import { findWanted } from "../files/open.js";
import { wantedAddress } from "../files/source.js";

/** The keys and passwords of a terrain's address stay out of the page's own. The history's entry holds them for a reload. */
interface HistoryState {
  /** Whether what the address names is shown without edits, so that a reload does not bring any back. */
  isAsItCame?: boolean;
  url?: string;
}

const historyState = (): HistoryState => Object(history.state) as HistoryState;

function openOrigin(opener: Opener, query: URLSearchParams): Promise<void> {
  const url = query.get("url");
  return url ? opener.open(() => wantedAddress(url), importTexts(query)) : opener.generate(readRecipe(query));
}

/** The latest work that began with what the address names, or the latest of all if it names nothing. */
async function workOn(query: URLSearchParams, works: WorkRecord[]): Promise<WorkRecord | undefined> {
  if (query.size === 0) return works[0];
  if (historyState().isAsItCame) return undefined;
  const url = query.get("url");
  const wanted = url ? fileQuery(url, importTexts(query)) : recipeQuery(readRecipe(query));
  const alike = works.filter(({ origin }) => origin?.query === wanted);
  if (!url || alike.length === 0) return alike[0];
  // Another file may have the name by now.
  const { fingerprint } = await findWanted(
    wantedAddress(url),
    parseImportTexts(importTexts(query)),
    new AbortController().signal,
  );
  return alike.find(({ origin }) => origin?.fingerprint === fingerprint);
}

async function findWork(query: URLSearchParams): Promise<WorkRecord | undefined> {
  const works = (await listWork()).filter(({ deletedAt }) => deletedAt === undefined);
  return works.find(({ id }) => id === query.get("work")) ?? workOn(query, works);
}

function keepAddress(opener: Opener, { saver, state }: Autosave): void {
  watchAll([opener.opened, saver, state], () => {
    if (!opener.opened.value) return;
    const query = new URLSearchParams(opener.opened.value.origin?.query);
    const url = query.get("url") ?? undefined;
    if (url) query.set("url", redactUrl(url));
    if (saver.value?.isStored) query.set("work", saver.value.id);
    const isEdited = saver.value !== undefined && saver.value.state.value !== "unedited";
    history.replaceState(
      { isAsItCame: !isEdited, url } satisfies HistoryState,
      "",
      query.size > 0 ? `?${query.toString()}` : location.pathname,
    );
  });
}

export async function followAddress({ opener, remark }: Workbench, autosave: Autosave): Promise<void> {
  const query = new URLSearchParams(location.search);
  const { url } = historyState();
  if (url && query.get("url") === redactUrl(url)) query.set("url", url);
  keepAddress(opener, autosave);
  opener.busy.value = "the terrain";
  // Storage that is turned off, or a file that is gone, is reported when it comes to be needed.
  const work = await findWork(query).catch(() => undefined);
  if (opener.hasBeenAsked) return;
  if (!work) return openOrigin(opener, query);
  if (await autosave.reopen(work)) {
    const { origin } = work;
    const run = (): void => void openOrigin(opener, new URLSearchParams(origin?.query));
    remark.value ??= {
      text: `Your work on ${work.name} is restored, as it was saved ${ago(work.savedAt)}.`,
      action: origin && { label: "Open the original", run },
    };
    return;
  }
  const problem = opener.problem.value;
  if (!problem) return;
  await openOrigin(opener, query);
  opener.problem.value ??= problem;
}
