/**
 * The one import of "three/webgpu", which is itself imported on demand. It takes `TSL` by name, so that a bundler can drop the rest
 * of that entry, and all of three.js's core that only the rest needs.
 */
export { TSL } from "three/webgpu";
