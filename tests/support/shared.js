/**
 * What `npm test` makes once for all test files, and hands to them in the environment. A file that is run alone, with
 * `node --test`, finds none of it, and makes what it needs.
 *
 * @type {{ browser?: string, command?: string, library?: string, tarball?: { tarball: string, paths: string[] }, certificates?: string }}
 */
export const SHARED = JSON.parse(process.env.TERRANE_SHARED ?? "{}");
