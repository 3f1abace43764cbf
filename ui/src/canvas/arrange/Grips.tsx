// The invisible edges and corners by which a node or a group is resized, as a window is.

const SIDES = ["top", "right", "bottom", "left", "top left", "top right", "bottom left", "bottom right"];

export const Grips = () => SIDES.map((sides) => <div key={sides} data-grip={sides} className="nopan" />);
