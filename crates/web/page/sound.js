// Soft clicks, synthesised so that the page needs no audio files.

import { preferences } from "./preferences.js";

const SECONDS = 0.07;

/** @type {AudioContext | undefined} */
let context;

/** @param {number} hertz */
function click(hertz) {
  // Browsers refuse, with a warning, to make a sound before the page has been touched.
  if (!preferences.sound || !navigator.userActivation?.hasBeenActive) return;
  context ??= new AudioContext();
  const now = context.currentTime;
  const tone = new OscillatorNode(context, { type: "triangle", frequency: hertz });
  const volume = new GainNode(context);
  tone.frequency.exponentialRampToValueAtTime(hertz / 2, now + SECONDS);
  volume.gain.setValueAtTime(0.12, now);
  volume.gain.exponentialRampToValueAtTime(0.001, now + SECONDS);
  tone.connect(volume).connect(context.destination);
  tone.start(now);
  tone.stop(now + SECONDS);
}

export const sounds = { place: () => click(420), flip: () => click(900) };
