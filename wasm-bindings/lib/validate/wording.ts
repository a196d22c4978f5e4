/** Words for the core's verdicts: the evidence, and then the remedy. */
import type { Gauge, Verdict } from "../../glue/check/verdicts.js";
import type { Descriptor } from "../../glue/descriptor/types.js";
import type { CheckCode } from "../../glue/generated/checks.js";
import { describe } from "../../glue/runtime/checks.js";
import { counted, indices, rounded, whole } from "./words.js";

/** What a verdict is about. Each code needs only some of it. */
export interface Subject {
  gauge?: Gauge;
  descriptor?: Descriptor;
  isTerrainRgb?: boolean;
  /** The surface's, or the scattered ones. */
  layers?: readonly { name: string }[];
  /** A border's two tiles, or the suspects. */
  tiles?: readonly { x: number; z: number }[];
}

interface Phrases extends Subject, Pick<Verdict, "detail"> {
  at: string;
  length: (value: number) => string;
  layer: (index: number) => string;
  tile: (index: number) => string;
}

type Wording = (evidence: Verdict["evidence"], phrases: Phrases) => string;

export const IF_BASE_ZERO =
  "Land that was encoded with base 0 reads 10,000 m too low: encode it with base -10000, or state its own base.";

const COLOR_TYPES = ["grey", "", "RGB", "palette", "grey with alpha", "", "RGBA"];
/** By the bits `TRN_FLIP_X`, `TRN_FLIP_Z` and `TRN_TRANSPOSE`: the change, and the names that would do as well. */
const CHANGES = [
  ["", ""],
  ["flipped west to east", "number {x} from the other side"],
  ["flipped north to south", "number {z} from the other side"],
  ["flipped both ways", "number {x} and {z} from the other sides"],
  ["transposed", "exchange {x} and {z} in heightUrl"],
  ["turned a quarter clockwise", ""],
  ["turned a quarter anticlockwise", ""],
  ["transposed and flipped both ways", ""],
] as const;

const pixels = ([depth, type, interlaced]: Verdict["evidence"]): string =>
  `${interlaced ? "interlaced " : ""}${depth}-bit ${COLOR_TYPES[type] ?? ""}`;

const changed: Wording = ([joined, change, suspect], { tile }) => {
  const [how, names] = CHANGES[change] ?? CHANGES[0];
  const start = `${counted(joined, "border")} would join if`;
  return suspect < 0
    ? `${start} every tile were ${how}. Export them so${names && `, or ${names}`}. A tile's first row is its northern one.`
    : `${start} tile ${tile(suspect)} were ${how}. Export it as its neighbours were.`;
};

const WORDINGS: Partial<Record<CheckCode, Wording>> = {
  lfs_pointer: () =>
    "This is a Git LFS pointer, not the file itself. Run `git lfs pull`, and in CI check out with LFS turned on.",
  tile_size: ([width, height], { descriptor }) => {
    const side = descriptor?.tileResolution ?? 0;
    const hint =
      width === side - 1 && height === width ? ", repeating the row and column that neighbours share" : "";
    return `The tile has ${width} x ${height} samples, but tileResolution is ${side}. Export it at that size${hint}.`;
  },
  tile_type: (evidence) =>
    `A height tile must be 16-bit grey and not interlaced, but this one is ${pixels(evidence)}. ` +
    "`terrane convert` rewrites it.",
  splat_type: (evidence) =>
    `A splat tile must be 8-bit RGBA, but this one is ${pixels(evidence)}. Export it with four channels of 8 bits.`,
  border_mismatch: ([axis, count, most, theirs, own], { at, length, tile }) =>
    `Tile ${tile(1)} differs from tile ${tile(0)} in ${counted(count, "sample")} of its ${axis ? "northern" : "western"} ` +
    `border, by up to ${length(most)} at ${at}: ${length(own)} against ${length(theirs)}. Cut both from one heightmap.`,
  eight_bit_data: ([gap, levels, step], { gauge, length }) =>
    (gap === 1 ? "No code is above 255" : `Its ${levels} levels are all multiples of ${gap} codes apart`) +
    `, so this is 8-bit data in 16 bits, and slopes will show steps${gauge?.range ? ` of ${length(step)}` : ""}. ` +
    "Export it again from a source with more bits.",
  clipping: ([top, height, bottom], { at, length }) =>
    `Slopes are cut off at ${length(height)}, the top of the range, where ${whole(top)} samples lie flat, as at ${at}` +
    `${bottom > 0 ? `; and ${whole(bottom)} more at its bottom` : ""}. Export it again with a wider range.`,
  flat_floor: ([count, height], { at, length }) =>
    `${whole(count)} samples lie flat at ${length(height)}, the bottom of the range, as at ${at}. If that is not water, ` +
    "export it again with a lower minimum.",
  range_wasted: ([low, high, codes, step], { gauge, length }) =>
    `The heights run only from ${length(low)} to ${length(high)}, which is ${whole(codes)} of the 65,536 codes` +
    `${gauge?.range ? `, each a step of ${length(step)}` : ""}. Export them again with a range that fits them.`,
  wrapped_heights: ([count, before, after], { at, length }) =>
    `The ground jumps between the two ends of the range in ${whole(count)} places and keeps its slope, as from ${length(before)} to ` +
    `${length(after)} at ${at}. Heights overflowed, or negative ones were stored as unsigned. Export it again with a range that holds them.`,
  unexpected_heights: ([count, height], { at, gauge, length }) =>
    `It has ${counted(count, "sample")} outside the expected ${rounded(gauge?.limits?.least ?? 0)} to ${length(gauge?.limits?.most ?? 0)}, ` +
    `as far as ${length(height)} at ${at}.`,
  implausible_heights: ([count, height], { at, length, isTerrainRgb }) =>
    `It has ${counted(count, "sample")} ${height > 0 ? "above the Earth's highest peak" : "below the deepest trench in that part of the Earth"}, as far ` +
    `as ${length(height)} at ${at}. ${height < 0 && isTerrainRgb ? IF_BASE_ZERO : "Check the source's unit, its scale and its mark for no data."}`,
  coverage_gap: ([count], { at }) => `It has no data at ${counted(count, "sample")}, such as ${at}.`,
  source_mismatch: ([count, own, theirs, cause, first, second], { at, length }) => {
    const way = (samples: number, ways: [string, string]): string =>
      `${Math.abs(samples).toFixed(1)} samples ${ways[Number(samples < 0)] ?? ""}`;
    const causes = [
      "Make it again from that source.",
      `All of it is about ${length(Math.abs(first))} too ${first > 0 ? "high" : "low"}. Check the base of its encoding, and the vertical datum.`,
      `Its heights are about ${Number(first.toPrecision(4))} times the source's. Check their unit, and the step of its encoding.`,
      `Its ground lies about ${way(first, ["east", "west"])} and ${way(second, ["south", "north"])} of the source's. Check the datum, and whether samples were taken for the corners of pixels.`,
    ];
    return `It differs from its source at ${counted(count, "sample")}, by up to ${length(Math.abs(own - theirs))} at ${at}: ${length(own)} against ${length(theirs)}. ${causes[cause] ?? ""}`;
  },
  spike: ([count, height, gap, samples], { at, length }) =>
    `The height at ${at}, ${length(height)}, is ${length(Math.abs(gap))} ${gap > 0 ? "above" : "below"} all ` +
    `${samples > 1 ? `the ground round its clump of ${samples} samples` : "its neighbours"}${count > 1 ? `, the worst of ${whole(count)} spikes` : ""}. Mend the source, as with a median filter.`,
  undeclared_voids: ([samples, patches, code, height, drop], { at, gauge, length }) =>
    `${whole(samples)} samples in ${patches > 1 ? `${whole(patches)} patches` : "a patch"}, as at ${at}, hold ` +
    `${gauge?.range ? length(height) : `code ${code}`} with a sheer step of ${length(drop)} or more all round, as a mark ` +
    "for no data does. Declare that value in the source, and convert it again.",
  swapped_bytes: ([step, swapped]) =>
    `Neighbouring samples differ by ${whole(Math.round(step))} codes on average, but by ${rounded(swapped)} with their ` +
    "two bytes swapped. Export it again in the other byte order: PNG is big-endian.",
  tiles_flipped: changed,
  tiles_transposed: changed,
  tiles_renamed: ([joined, first, second], { tile }) =>
    `${counted(joined, "border")} would join if tiles ${tile(first)} and ${tile(second)} changed places. ` +
    "Exchange their names.",
  tiles_normalized: ([differing, rescaled]) =>
    `${whole(rescaled)} of the ${counted(differing, "border")} compared have one shape at two scales, beside a tile that ` +
    "spans every code, so tiles were normalised alone. Export them all with one height range.",
  color_chunk: (_, { detail }) =>
    `The PNG has the colour chunk ${detail}. Terrane ignores it, but a browser that loads the file as an image applies ` +
    "it, and changes the values. Save it without colour management.",
  tile_not_square: ([width, height]) =>
    `A map tile must be square and at least 2 pixels wide, but this one has ${width} x ${height}. Pad the tiles at the edge of the data.`,
  not_heights: ([least, most]) =>
    `Its reds run from ${least} to ${most}, but Earth's heights have 0 to 2 in Terrain-RGB and 85 to 163 in Terrarium. ` +
    "Shading and photographs are no heights. For another planet's, state the encoding.",
  lossy_tile: () =>
    "It is lossy WebP, in which an error of one step in red is 256 m of Terrarium or 6,554 m of Terrain-RGB. " +
    "Make it again from the heights, as PNG or lossless WebP.",
  void_pixels: ([count, height], { at }) =>
    `It has ${counted(count, "pixel")} of no data, as at ${at}. A map draws black at ${whole(height)} m, whatever its ` +
    "alpha. Fill them before tiling, as `terrane tile` does.",
  channel_spikes: ([count, worst, carry], { at, length }) =>
    `At least ${whole(count)} spikes of up to ${length(worst)}, as at ${at}, line the contours at which a colour channel ` +
    `carries, every ${length(carry)}. It was resized or warped as a picture: resample the heights, and encode them last.`,
  layer_never_paints: ([index, reason, cover], { gauge, layer, length }) => {
    const { base = 0, height = 0 } = gauge?.range ?? {};
    const causes = [
      `its band begins above ${length(base + height)}, the top of the range. Lower the start of its band`,
      `its band ends below ${length(base)}, the bottom of the range. Raise the end of its band`,
      "the splat tiles give every sample to the first four layers, and paint wins over every band. Move it up, or set their weights to 0 where it is to show",
      `${layer(cover)} is painted over all of it. Narrow that one's band, or change their order`,
    ];
    return `The ${layer(index)} can never paint: ${causes[reason] ?? ""}.`;
  },
  resident_cap: ([wanted, isMore], { descriptor }) =>
    `A loadRadius of ${descriptor?.streaming.loadRadius ?? 0} takes in ${isMore ? "over" : "up to"} ${whole(wanted)} ` +
    `tiles, but maxResidentTiles is ${descriptor?.streaming.maxResidentTiles ?? 0}, so the farthest never load. ` +
    `${isMore ? "Shorten the radius" : "Raise the cap, or shorten the radius"}.`,
  lod_unreached: ([level, radius], { descriptor }) => {
    const band = descriptor?.lod.distanceBands[level - 1];
    return band === undefined
      ? `Level ${level} has no distance band, so it and any coarser levels are never used.`
      : `Level ${level} begins at ${rounded(band)} m, but tiles load only within ${rounded(radius)} m, so none loads ` +
          "at that level or a coarser one.";
  },
  instances_off_ground: ([index, above, below, worst, gap], { at, layer, length }) =>
    `The ${layer(index)} has ${counted(above, "instance")} floating and ${whole(below)} buried by more than their own ` +
    `height. Instance ${worst}, near ${at}, is ${length(Math.abs(gap))} ${gap > 0 ? "above" : "below"} the ground. ` +
    "Scatter them again on these heights.",
  instances_over_hole: ([index, count, first], { at, layer }) =>
    `The ${layer(index)} has ${counted(count, "instance")} over holes in the ground, such as instance ${first} at ${at}. Erase them, or fill the holes.`,
  water_in_air: ([count, level, gap], { at, length }) =>
    `Water ends above dry ground at ${counted(count, "sample")}. At ${at} it stands at ${length(level)}, ${length(gap)} above the ground ` +
    "beside it. Lower it, raise a bank, or flood the rest of its basin.",
  soil_invalid: (_, { detail }) => `Its soil section cannot be loaded. ${detail}`,
  soil_mismatch: ([columns, off, apart, gap], { at, length }) => {
    const faults = [
      off > 0 && `${whole(off)} ${off > 1 ? "lie" : "lies"} beyond the terrain's edge`,
      apart > 0 &&
        `${whole(apart)} ${apart > 1 ? "do" : "does"} not end at the ground, and the one at ${at} is ${length(Math.abs(gap))} ${gap > 0 ? "above" : "below"} it`,
    ];
    const remedy =
      off > 0
        ? "Make the soil again from this terrain"
        : "Bring one into step with the other, by updateHeightfield or followHeightfield";
    return `Of its ${counted(columns, "column")} of soil, ${faults.filter(Boolean).join("; ")}. ${remedy}.`;
  },
};

export function word({ code, sample = [0, 0], evidence, detail }: Verdict, subject: Subject = {}): string {
  return (
    WORDINGS[code]?.(evidence, {
      ...subject,
      detail,
      at: `sample (${sample.join(", ")})`,
      length: (value) => (subject.gauge?.range ? `${rounded(value)} m` : `${whole(Math.round(value))} codes`),
      layer: (index) => `layer ${describe(subject.layers?.[index]?.name)}`,
      tile: (index) => indices(subject.tiles?.[index] ?? { x: 0, z: 0 }),
    }) ?? detail
  );
}
