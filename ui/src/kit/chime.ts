// Plays a short tone.

const PITCHES_HZ = [660, 880];
const STEP_S = 0.12;
const LENGTH_S = 0.5;

let isPlaying = false;

/** Silent where there is no sound device, or where the browser does not allow it yet. */
export function chime() {
  if (isPlaying || typeof AudioContext === "undefined") return;
  const audio = new AudioContext();
  const [tone, volume] = [audio.createOscillator(), audio.createGain()];
  PITCHES_HZ.forEach((pitch, step) => tone.frequency.setValueAtTime(pitch, step * STEP_S));
  volume.gain.setValueAtTime(0.15, 0).exponentialRampToValueAtTime(0.001, LENGTH_S);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(LENGTH_S);
  isPlaying = true;
  // An open context keeps the sound device awake, and one that was not allowed to start would play later.
  setTimeout(() => {
    isPlaying = false;
    void audio.close();
  }, 2000 * LENGTH_S);
}
