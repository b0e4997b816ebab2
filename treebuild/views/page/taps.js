// A control often puts another in its own place. The second half of a double click or tap, or a
// key held down, must not press that one. A control that stays put may be pressed again at once.

const DOUBLE_TAP_MS = 450;
const DOUBLE_TAP_PIXELS = 32;

let lastPress;
let isTouch = false;

function isEcho(event) {
  if (!lastPress || !event.detail) return false;
  const { control, box, x, y, time } = lastPress;
  // A mouse counts its clicks by the user's own settings, and a touch screen may not count them.
  const isNear = Math.hypot(event.clientX - x, event.clientY - y) < DOUBLE_TAP_PIXELS;
  const repeats = isTouch ? isNear && event.timeStamp - time < DOUBLE_TAP_MS : event.detail > 1;
  const now = control.getBoundingClientRect();
  return (
    repeats && !control.contains(event.target) && (!control.isConnected || now.top !== box.top || now.left !== box.left)
  );
}

function dropEcho(event) {
  if (isEcho(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click") {
    const control = event.target.closest("button, summary");
    const { clientX: x, clientY: y, timeStamp: time } = event;
    lastPress = control && { control, box: control.getBoundingClientRect(), x, y, time };
  }
}

addEventListener("pointerdown", (event) => (isTouch = event.pointerType !== "mouse"), true);
addEventListener("mousedown", dropEcho, true);
addEventListener("click", dropEcho, true);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault(), true);
