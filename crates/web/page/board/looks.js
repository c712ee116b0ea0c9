// The layout for each look that the program can ask for.

import { feltLayout } from "./felt.js";
import { frameLayout } from "./frame.js";
import { gridLayout } from "./grid.js";
import { hexLayout } from "./hex.js";

export const LAYOUTS = { hex: hexLayout, grid: gridLayout, frame: frameLayout, felt: feltLayout };
