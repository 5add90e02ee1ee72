// The five tools: what a model is told of each, and how its arguments are read.
import { z } from 'zod';
import type { ToolCall } from '../../../../shared/calls';
import type { Box, View } from '../../../../shared/geometry';
import type { BoxFormat } from '../../../../shared/search';
import { clip } from '../../../../shared/text';
import { ZOOM_TOOL } from '../../../models/capabilities';
import type { Tool } from '../../../models/model';
import { cropped, flipped, type Room, rotated, sharpened } from './views';

/** A fault in a call, worded for the model. */
export class BadCall extends Error {}

interface Setting {
  box: BoxFormat;
  room: Room;
}

interface PictureTool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  shape: Shape;
  crops?: true;
  apply(given: z.infer<z.ZodObject<Shape>>, parent: View): View;
}

const tool = <Shape extends z.ZodRawShape>(tool: PictureTool<Shape>) => tool as unknown as PictureTool;

export function scaleText({ scale }: BoxFormat): string {
  const unit =
    scale === 'pixels' ? 'in pixels of that picture' : `on a scale of 0 to ${scale} along each side of that picture`;
  return `${unit}, counted from its top left corner`;
}

export const orderText = ({ order }: BoxFormat): string => (order === 'xyxy' ? '[x1, y1, x2, y2]' : '[y1, x1, y2, x2]');

function crop(parent: View, given: Box, { box: format, room }: Setting): View {
  const range = (side: number) => (format.scale === 'pixels' ? side : format.scale);
  const [across, down] = [range(parent.width), range(parent.height)];
  const [x1, y1, x2, y2] = given;
  if (x2 < x1 || y2 < y1) throw new BadCall('The box is inside out. Give its top left corner first.');
  if (x1 > across || y1 > down || x2 < 0 || y2 < 0)
    throw new BadCall(`The box lies outside the picture, where x runs from 0 to ${across} and y from 0 to ${down}.`);
  const [kx, ky] = [parent.width / across, parent.height / down];
  return cropped(parent, [x1 * kx, y1 * ky, x2 * kx, y2 * ky], room);
}

function toolsFor(setting: Setting): Record<string, PictureTool> {
  const scale = scaleText(setting.box);
  return {
    [ZOOM_TOOL]: tool({
      description: 'Zoom in on a box of a picture. Returns that part enlarged, in the full detail of the original.',
      shape: {
        bbox_2d: z
          .array(z.number())
          .length(4)
          .describe(`The box as ${orderText(setting.box)}, ${scale}.`),
        label: z.string().optional().describe('What you hope to see there.'),
      },
      crops: true,
      apply: ({ bbox_2d }, parent) => {
        const [a, b, c, d] = bbox_2d as Box;
        return crop(parent, setting.box.order === 'xyxy' ? [a, b, c, d] : [b, a, d, c], setting);
      },
    }),
    image_crop_tool: tool({
      description: `Cut out a rectangle, given by its top left corner and its size, ${scale}.`,
      shape: { x: z.number(), y: z.number(), width: z.number().min(0), height: z.number().min(0) },
      crops: true,
      apply: ({ x, y, width, height }, parent) => crop(parent, [x, y, x + width, y + height], setting),
    }),
    image_flip_tool: tool({
      description: 'Mirror a picture, for instance to read a reflection.',
      shape: { direction: z.enum(['horizontal', 'vertical']).describe('horizontal swaps left and right.') },
      apply: ({ direction }, parent) => flipped(parent, direction),
    }),
    image_rotate_tool: tool({
      description: 'Turn a picture, for instance to make text upright.',
      shape: { angle: z.number().describe('Degrees clockwise. A negative angle turns the other way.') },
      apply: ({ angle }, parent) => rotated(parent, angle, setting.room),
    }),
    image_sharpen_tool: tool({
      description: 'Sharpen the edges in a blurred picture.',
      shape: {},
      apply: (_, parent) => sharpened(parent),
    }),
  };
}

const WHICH = z
  .number()
  .meta({ type: 'integer' })
  .optional()
  .describe('Which picture: 0 is the original, and each that a tool returns takes the next number.');

/** Models often write a number or a list inside quotes, and null for what they leave out. */
function unquoted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unquoted);
  if (typeof value !== 'string' || !/^\s*(?:\[|-?\.?\d)/.test(value)) return value ?? undefined;
  try {
    return unquoted(JSON.parse(value));
  } catch {
    return value;
  }
}

function argumentsOf({ arguments: text }: ToolCall): Record<string, unknown> {
  let given: unknown;
  try {
    given = JSON.parse(text.trim() || '{}');
  } catch {
    throw new BadCall('The arguments are not valid JSON.');
  }
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw new BadCall('The arguments must be a JSON object.');
  const entries = Object.entries(given).map(([name, value]) => [
    name,
    name === 'label' ? String(value ?? '') : unquoted(value),
  ]);
  return Object.fromEntries(entries);
}

export class Toolbox {
  private readonly tools: Map<string, PictureTool & { schema: z.ZodObject }>;

  constructor(setting: Setting) {
    const entries = Object.entries(toolsFor(setting));
    this.tools = new Map(
      entries.map(([name, tool]) => [name, { ...tool, schema: z.object({ ...tool.shape, img_idx: WHICH }) }]),
    );
  }

  describe(): Tool[] {
    return [...this.tools].map(([name, { description, schema }]) => {
      const { type, properties, required = [] } = z.toJSONSchema(schema);
      return { name, description, parameters: { type, properties, required: [...required, 'img_idx'] } };
    });
  }

  /** Fails with a BadCall. */
  use(call: ToolCall, pictures: View[]): { parent: number; view: View; label?: string; crops: boolean } {
    const tool = this.tools.get(call.name);
    if (!tool)
      throw new BadCall(
        `There is no tool "${clip(call.name, 80)}". The tools are: ${[...this.tools.keys()].join(', ')}.`,
      );
    const parsed = tool.schema.safeParse(argumentsOf(call));
    if (!parsed.success) {
      const [issue] = parsed.error.issues;
      throw new BadCall(`${issue?.path.join('.')} is wrong (${issue?.message}).`);
    }
    const { img_idx: parent = 0, label } = parsed.data as { img_idx?: number; label?: string };
    const from = pictures[parent];
    if (!from)
      throw new BadCall(`img_idx is ${parent}, but the pictures so far are numbered 0 to ${pictures.length - 1}.`);
    return { parent, view: tool.apply(parsed.data, from), label: label || undefined, crops: tool.crops ?? false };
  }
}
