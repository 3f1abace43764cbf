// Runs on the audio thread, and hands the page what it hears in blocks of about 50 ms.

const BLOCK = 2048;

class Tap extends AudioWorkletProcessor {
  block = new Float32Array(BLOCK);
  filled = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.block[this.filled++] = sample;
      if (this.filled < BLOCK) continue;
      this.port.postMessage(this.block, []);
      this.filled = 0;
    }
    return true;
  }
}

registerProcessor("tap", Tap);
