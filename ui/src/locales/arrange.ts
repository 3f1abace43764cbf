// The words for arranging the canvas.

export const arrange = {};
