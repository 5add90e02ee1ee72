import { useQuery } from '@tanstack/react-query';
import type { ModelInfo } from '../../../shared/models';
import { apiQuery } from '../../api/queries';
import { Notice } from '../../ui/states';

const REFRESH_MS = 1000;

/** Code to run is named only in the config file, so this shows a Python model and does not edit it. */
export function PythonPanel({ model: { name, model, problem }, file }: { model: ModelInfo; file: string }) {
  const log = useQuery({ ...apiQuery('models.log', { name }), refetchInterval: REFRESH_MS }).data;
  return (
    <div className="page">
      <h2>{name}</h2>
      <p className="muted">
        A Python model: <code>{model}</code>. Change it in <code>{file}</code>. It is loaded at its first question, and
        stays loaded until FrameJudge quits.
      </p>
      {problem && <Notice tone="error">{problem}</Notice>}
      <section className="model-log" aria-label="Log">
        <pre>{log || 'Whatever it prints will appear here.'}</pre>
      </section>
    </div>
  );
}
