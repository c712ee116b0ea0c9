// Mouse and touch: tells a click from a drag, a pinch and the wheel.

import { isRepeat } from "../intent.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "../../../view/board/layout.js" */

/** A press may wander this many pixels and still be a click. */
const SLOP = 8;
const WHEEL_PIXELS_TO_DOUBLE = 350;

/** @param {MouseEvent} event */
const placeOf = (event) => ({ x: event.clientX, y: event.clientY });

/**
 * @param {Point} a
 * @param {Point} b
 */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * @param {SVGSVGElement} element
 * @param {Camera} camera
 * @param {{ hover: (point: Point | null) => void, tap: (point: Point, isRepeat: boolean) => void }} on
 */
export function watchGestures(element, camera, on) {
  /** Where each pressed pointer was last heeded. @type {Map<number, Point>} */
  const pressed = new Map();
  let dragging = false;

  /**
   * @param {PointerEvent} event
   * @param {Point} before
   */
  function drag(event, before) {
    const now = placeOf(event);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other)
      camera.zoom(distance(now, other) / Math.max(distance(before, other), 1), camera.pointAt(other));
    else camera.pan(now.x - before.x, now.y - before.y);
    pressed.set(event.pointerId, now);
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, placeOf(event));
    dragging = pressed.size > 1;
  });
  element.addEventListener("pointermove", (event) => {
    const before = pressed.get(event.pointerId);
    if (before && distance(before, placeOf(event)) > SLOP) dragging = true;
    if (before && dragging) drag(event, before);
    const hovers = event.pointerType !== "touch" && !(before && dragging);
    on.hover(hovers ? camera.pointAt(placeOf(event)) : null);
  });
  element.addEventListener("pointerup", (event) => pressed.delete(event.pointerId));
  element.addEventListener(
    "click",
    (event) => dragging || on.tap(camera.pointAt(placeOf(event)), isRepeat(event)),
  );
  element.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointerleave", () => on.hover(null));
  element.addEventListener(
    "wheel",
    (event) => {
      if (!camera.wantsZoom && !event.ctrlKey) return;
      event.preventDefault();
      camera.zoom(2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE), camera.pointAt(placeOf(event)));
    },
    { passive: false },
  );
}
