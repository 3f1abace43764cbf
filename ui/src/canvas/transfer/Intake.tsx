// Takes what is pasted or dropped on the canvas.

export const Intake = () => null;
