// The values of --prompt, for a run and for a model.
import { DEFAULT_SCOPE, type Templates } from '../../../shared/templates';
import { templateIn } from '../../api/evaluation';
import { isFile } from '../../formats/source';

/** The value that removes a setting. Commander would turn a parser's null into an empty string. */
export const NONE = 'none';

/** Each value is `FILE`, `SCOPE=FILE` or `SCOPE=none`, and changes `earlier`. Null for `none` alone. */
export function templatesFrom(values: string[], earlier: Templates = {}): Templates | null {
  if (values.join() === NONE) return null;
  const templates = new Map(Object.entries(earlier));
  for (const value of values) {
    const [, scope = DEFAULT_SCOPE, path = value] = (!isFile(value) && /^([^=]+)=(.+)$/.exec(value)) || [];
    if (path === NONE) templates.delete(scope);
    else templates.set(scope, templateIn(path));
  }
  return Object.fromEntries(templates);
}
