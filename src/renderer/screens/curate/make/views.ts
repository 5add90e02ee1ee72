// What a benchmark adds to the Make tab. `renderer/benchmarks/registry.ts` lists those that add anything.
import type { ComponentType } from 'react';
import type { MediumDetail, Recipe, TableForm } from '../../../../shared/curation/make-api';
import type { Item } from '../../../../shared/items';
import type { PanelProps } from './state';

/** What the form for a typed question asks for, besides the question and its answer. */
export interface QuestionForm {
  /** Each with the kind of its answer, and its number of options where that is fixed. With none, the answer is open. */
  tasks?: { value: string; label: string; kind: Item['kind']; options?: number }[];
  firstTask?: string;
  /** The one group that a question counts in. */
  group?: { label: string; choices?: readonly string[]; usual?(medium: MediumDetail): string };
  /** Every question is asked at the playhead. */
  isTimed?: boolean;
  needsBox?: boolean;
  /** It has a persona, and a selected and a rejected answer. */
  hasReferences?: boolean;
  /** For a table benchmark, which has kinds, tags and facets in place of all that. */
  table?: TableForm;
}

export type BenchProps = PanelProps & { form: QuestionForm };

export type StoryDraft = Record<'subject' | 'shows' | 'other', string> & { aspect: string | undefined };

export interface StoryProps {
  kind: Recipe['kind'];
  field<K extends keyof StoryDraft>(name: K): { value: StoryDraft[K]; onChange(value: StoryDraft[K]): void };
}

export interface MakeViews {
  form?: QuestionForm;
  /** In place of the plain `Bench`, which has only that form. */
  Bench?: ComponentType<BenchProps>;
  /** More ways to add to a dataset. */
  Sources?: ComponentType<{ dataset: string }>;
  /** Asks what a conflicting set shows. */
  Story?: ComponentType<StoryProps>;
}
