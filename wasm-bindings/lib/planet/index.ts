/** `terrane/planet`: whole worlds. What is exported here is kept for good. */
export { sampleNoise, type BodyNoiseProfile, type SampleNoiseOptions } from "./profile.js";
