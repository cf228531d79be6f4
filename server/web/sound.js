// A few short tones, synthesised with Web Audio.

/** Each note is a frequency in hertz and a length in seconds. */
const TUNES = {
  open: [[520, 0.04]],
  flag: [[780, 0.05]],
  call: [
    [520, 0.1],
    [690, 0.16],
  ],
  win: [
    [520, 0.1],
    [660, 0.1],
    [780, 0.1],
    [1040, 0.3],
  ],
  loss: [
    [160, 0.14],
    [90, 0.45],
  ],
};

/** @type {AudioContext | undefined} */
let audio;
let isOn = false;

/** @param {boolean} on */
export function setSound(on) {
  isOn = on;
}

// Safari lets audio start only within a tap or a key press.
for (const type of ["click", "touchend", "keydown"])
  addEventListener(type, () => isOn && (audio ??= new AudioContext()).resume());

/** @param {keyof typeof TUNES} name */
export function play(name) {
  if (!isOn || !audio) return;
  let at = audio.currentTime;
  for (const [frequency, length] of TUNES[name]) {
    const [tone, volume] = [new OscillatorNode(audio, { frequency, type: "triangle" }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.2, at).exponentialRampToValueAtTime(0.005, at + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop((at += length));
  }
}
