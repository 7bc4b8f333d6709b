/** Composites the sprites on a canvas. */

import { createPalette } from "./looks.js";
import * as sprites from "./sprites.js";

/** The width and height, in pixels. */
export const CANVAS_SIZE = 40;
const HEAD_TOP = 9;

/**
 * @param {HTMLCanvasElement} canvas CANVAS_SIZE pixels square
 * @param {import("./looks.js").Look} look
 * @param {import("./pose.js").Pose} pose
 */
export function drawPose(canvas, look, pose) {
  const { mood, viseme, eyes, arms, gaze, offsetY, frame, coloredFraction } = pose;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const colorPalette = createPalette(look, mood === "error" ? 0.35 : 1);
  const grayPalette = createPalette(look, 0.08);
  const firstColorRow = Math.round((1 - coloredFraction) * (CANVAS_SIZE - 2));

  /**
   * @param {sprites.Sprite} sprite
   * @param {number} left
   * @param {number} top
   * @param {1 | -1} direction -1 draws it mirrored, from `left` leftwards
   */
  const drawSprite = (sprite, left, top, direction = 1) => {
    sprite.forEach((row, y) => {
      const palette = top + y < firstColorRow ? grayPalette : colorPalette;
      for (const { 0: run, index } of row.matchAll(/([^.])\1*/g)) {
        context.fillStyle = palette[run[0]];
        context.fillRect(left + direction * index, top + y, direction * run.length, 1);
      }
    });
  };
  /** @param {sprites.Sprite} sprite @param {number} top */
  const drawCentered = (sprite, top, offsetX = 0) =>
    drawSprite(sprite, (CANVAS_SIZE - sprite[0].length) / 2 + offsetX, top);

  const top = HEAD_TOP + offsetY;
  context.clearRect(0, 0, CANVAS_SIZE, CANVAS_SIZE);
  drawCentered(sprites.SHADOW, 36);
  drawCentered(sprites.LEGS, 33);
  drawSprite(sprites.ARMS[arms[0]], 2, top + 10);
  drawSprite(sprites.ARMS[arms[1]], CANVAS_SIZE - 2, top + 10, -1);
  drawCentered(sprites.BODY, top);
  const hat = sprites.HATS[look.hat];
  drawCentered(hat, top + (sprites.HAT_OVERLAPS[look.hat] ?? 3) - hat.length);
  for (const left of [11, 23]) drawSprite(sprites.EYES[eyes], left + gaze, top + 5);
  drawSprite(sprites.BROWS[look.brows], 10 + gaze, top + 2);
  drawSprite(sprites.BROWS[look.brows], CANVAS_SIZE - 10 + gaze, top + 2, -1);
  drawCentered(mood === "error" ? sprites.WORRIED_MOUTH : sprites.MOUTHS[viseme], top + 13, gaze);
  if (mood !== "idle") drawSprite(sprites.SIGNS[mood][frame], 34, 2);
}
