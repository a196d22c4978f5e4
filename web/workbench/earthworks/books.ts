/** The volumes that have been moved on a site. They are a section of the asset, so they are undone and saved with it. */
import type { ExtraSection, TerrainAsset } from "terrane";

export const BOOKS_TAG = "erth";

export interface Load {
  soil: string;
  /** m³ as heap. */
  loose: number;
}

/** The volumes that have been moved on a site, in m³. */
export interface Books {
  cut: number;
  fill: number;
  /** What the ground has gained by loosening where it lay, as a roof does that falls in. */
  swell: number;
  /** What has been dug and not yet dumped, the oldest first. */
  spoil: Load[];
}

const isVolume = (value: unknown): boolean => typeof value === "number" && value >= 0 && value < Infinity;

/** Empty, unless the asset has a site and books that can be read. */
export function booksOf({ soil, extraSections }: TerrainAsset): Books {
  const section = soil && extraSections?.find(({ tag }) => tag === BOOKS_TAG);
  try {
    const text = new TextDecoder().decode(section?.bytes);
    const { cut, fill, swell = 0, spoil } = JSON.parse(text) as Omit<Books, "swell"> & Partial<Books>;
    const isSound = spoil.every((load) => typeof load.soil === "string" && isVolume(load.loose));
    if (isSound && [cut, fill, swell].every(isVolume)) return { cut, fill, swell, spoil };
  } catch {
    // Another program's section may have the tag.
  }
  return { cut: 0, fill: 0, swell: 0, spoil: [] };
}

/** The asset's extra sections with these books, or with none. */
export function sectionsWith({ extraSections = [] }: TerrainAsset, books?: Books): ExtraSection[] | null {
  const sections = extraSections.filter(({ tag }) => tag !== BOOKS_TAG);
  if (books) {
    const bytes = new TextEncoder().encode(JSON.stringify(books));
    sections.push({ tag: BOOKS_TAG, codec: "json", gridBound: true, bytes });
  }
  return sections.length > 0 ? sections : null;
}
