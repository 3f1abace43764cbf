// Writes sound as 16 kHz mono WAV, which every speech server reads without converting it.

export const WAV_RATE = 16_000;
const HEADER_BYTES = 44;

export const peakOf = (samples: Float32Array) => samples.reduce((peak, it) => Math.max(peak, Math.abs(it)), 0);

/** `blocks` are at `rate`, and must hold nothing above half of `WAV_RATE`. */
export function toWav(blocks: Float32Array[], rate: number): Uint8Array {
  const sound = new Float32Array(blocks.reduce((sum, block) => sum + block.length, 0));
  blocks.reduce((at, block) => (sound.set(block, at), at + block.length), 0);
  const count = Math.floor((sound.length * WAV_RATE) / rate);
  const bytes = new Uint8Array(HEADER_BYTES + 2 * count);
  const view = new DataView(bytes.buffer);
  const tag = (at: number, text: string) => bytes.set(new TextEncoder().encode(text), at);

  tag(0, "RIFF");
  view.setUint32(4, bytes.length - 8, true);
  tag(8, "WAVEfmt ");
  view.setUint32(16, 16, true); // The length of the format
  view.setUint16(20, 1, true); // PCM
  view.setUint16(22, 1, true); // Channels
  view.setUint32(24, WAV_RATE, true);
  view.setUint32(28, 2 * WAV_RATE, true); // Bytes a second
  view.setUint16(32, 2, true); // Bytes a sample
  view.setUint16(34, 16, true); // Bits a sample
  tag(36, "data");
  view.setUint32(40, 2 * count, true);

  for (let index = 0; index < count; index++) {
    const place = (index * rate) / WAV_RATE;
    const before = sound[Math.floor(place)]!;
    const sample = before + ((sound[Math.ceil(place)] ?? before) - before) * (place % 1);
    view.setInt16(HEADER_BYTES + 2 * index, Math.round(Math.max(-1, Math.min(1, sample)) * 0x7fff), true);
  }
  return bytes;
}
