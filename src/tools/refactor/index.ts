import type { Tool } from "../kit/define.js";

export const refactorings: Tool[] = [];
