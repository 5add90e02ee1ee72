// StreamGaze's ten kinds of question, from one video's episodes and actions. IN is an episode's objects inside the gaze ring,
// and OUT those outside it. A question that lacks three fit distractors is not made. Each is asked at its episode's start unless said.
//
// Task                  Right answer                                       Distractors
// Object transition     The next episode's first new IN object, asked then Objects in neither IN
// Non-fixated object    One that has been OUT, and is never IN             Three gazed at so far
// Gaze sequence         Three episodes' IN groups, asked at the third      A reordering, and two random sequences
// Scene recall          One that is OUT elsewhere, and not in view here    Three from this OUT
// Identification, easy  The main object                                    Objects out of view that are never its neighbours
// Identification, hard  The main object                                    Three from this OUT
// Attribute             Its colour, material, shape, state or texture      Three from a model or a person
// Future action         The first one 3 to 60 s after, asked at the end    Other actions, but none that comes sooner
// Gaze-triggered alert  Yes in an episode with the object IN               Points at its first appearance, and 10 and 20 s either side
// Appearance alert      The same with OUT                                  The same, up to 300 s after the first episode's start
import type { GazeTask } from '../../../../shared/benchmarks/streamgaze';
import type { Action, Episode } from '../../../../shared/benchmarks/streamgaze-schemas';

import { inRandomOrder, type Random } from '../../../curation/make/chance';
import { type Filtered, identity, isBodyPart, nearEqual, sameThing } from './filters';

export interface Candidate extends Filtered {
  /** Names it among its task's questions on this video, from one generation to the next. */
  key: string;
  time: number;
  alert?: { target: string; firstAppearance: number; points: { time: number; due: boolean }[] };
}

/** An episode whose objects are known. `inside` begins with the main object. */
interface Look extends Pick<Episode, 'id' | 'start' | 'end' | 'attribute'> {
  main: string;
  inside: string[];
  outside: string[];
}

export interface Scene {
  looks: Look[];
  actions: Action[];
  /** Every object of the video. */
  objects: string[];
  /** Those that are outside the ring at some time, and those of them that are never inside it. */
  background: string[];
  neverGazed: Set<string>;
  duration: number;
}

interface Generator {
  /** Said where it makes nothing. */
  needs: string;
  make(scene: Scene, chance: (key: number) => Random): Candidate[];
}

const WRONG_OPTIONS = 3;
const ACTION_AFTER = { least: 3, most: 60 };
const TEST_OFFSETS = [-20, -10, 0, 10, 20];
const ALERT_HORIZON = 300;
const LARGEST_GROUP = 3;
const SEQUENCE_TRIES = 40;

const unique = (names: string[]): string[] =>
  [...Map.groupBy(names, identity).values()].map(([first]) => first as string);
const among = (names: string[], name: string): boolean => names.some((other) => nearEqual(name, other));
const except = (names: string[], barred: string[]): string[] => names.filter((name) => !among(barred, name));
const askable = (names: string[]): string[] => names.filter((name) => !isBodyPart(name));

export function sceneOf(episodes: Episode[], actions: Action[], duration: number): Scene {
  const looks = episodes.flatMap(({ main, inside, outside, ...episode }): Look[] => {
    if (!main || episode.start >= duration) return [];
    const gazed = unique([main, ...inside].map(({ name }) => name));
    const around = except(unique(outside.map(({ name }) => name)), gazed);
    return [{ ...episode, end: Math.min(episode.end, duration), main: main.name, inside: gazed, outside: around }];
  });
  const [gazed, background] = [
    unique(looks.flatMap(({ inside }) => inside)),
    unique(looks.flatMap(({ outside }) => outside)),
  ];
  const neverGazed = new Set(except(background, gazed).map(identity));
  return { looks, actions, duration, objects: unique([...gazed, ...background]), background, neverGazed };
}

/** The right answer and three from `pool` that are like neither it nor each other; nothing if there are not three. */
function fourOptions(right: string | undefined, pool: string[], random: Random): string[] | undefined {
  if (right === undefined) return undefined;
  const options = [right];
  for (const name of inRandomOrder(pool, random)) {
    if (!among(options, name)) options.push(name);
    if (options.length > WRONG_OPTIONS) return options;
  }
  return undefined;
}

interface Choice {
  question: string;
  right: string | undefined;
  pool: string[];
  /** Objects that the question names. */
  named?: string[];
}

/** A question about an object, at the start of each episode that allows one. */
function atEachLook(
  choose: (look: Look, index: number, scene: Scene, random: Random) => Choice | undefined,
): Generator['make'] {
  return (scene, chance) =>
    scene.looks.flatMap((look, index) => {
      const random = chance(look.id);
      const choice = choose(look, index, scene, random);
      const options = choice && fourOptions(choice.right, askable(choice.pool), random);
      if (!choice || !options) return [];
      const about = [options[0] as string, ...(choice.named ?? [])];
      return { key: String(look.id), time: look.start, question: choice.question, options, about };
    });
}

const transition = atEachLook((look, index, { looks, objects }) => {
  const before = looks[index - 1];
  return (
    before && {
      question: 'Which new object does the user turn their gaze to next?',
      right: except(look.inside, before.inside)[0],
      // Anything else that is new in the next episode would be right too.
      pool: except(objects, [...before.inside, ...look.inside]),
    }
  );
});

const nonFixated = atEachLook((_, index, { looks, neverGazed }, random) => {
  const past = looks.slice(0, index);
  const passedOver = unique(past.flatMap(({ outside }) => outside)).filter((name) => neverGazed.has(identity(name)));
  return {
    question: 'Which of these has been in view without the user ever gazing at it?',
    right: inRandomOrder(askable(passedOver), random)[0],
    pool: unique(past.flatMap(({ inside }) => inside)),
  };
});

const sceneRecall = atEachLook((look, _, { background }, random) => {
  const elsewhere = except(background, [...look.inside, ...look.outside]);
  return {
    question: `As the user's gaze came to rest on the ${look.main} just now, which of these was not in the background?`,
    right: inRandomOrder(askable(elsewhere), random)[0],
    pool: look.outside,
    named: [look.main],
  };
});

const identifyEasy = atEachLook((look, index, { looks, objects }) => {
  // Neighbours in space, wherever they share the ring with it, and in time.
  const neighbours = [
    ...looks.flatMap(({ inside }) => (among(inside, look.main) ? inside : [])),
    ...look.outside,
    ...[looks[index - 1], looks[index + 1]].flatMap((other) => other?.main ?? []),
  ];
  return {
    question: 'What is the user gazing at right now?',
    right: look.main,
    pool: except(objects, unique(neighbours)),
  };
});

const identifyHard = atEachLook(({ main, outside }) => ({
  question: 'Of these objects in view, which is the user gazing at right now?',
  right: main,
  pool: outside,
}));

const sequence: Generator['make'] = ({ looks, objects }, chance) => {
  const groups = looks.map(({ inside }) => askable(inside).slice(0, LARGEST_GROUP));
  const say = (steps: string[][]) => steps.map((group) => group.join(' + ')).join(' → ');
  /** An option is wrong only if no three episodes in a row could be told that way. */
  const couldBeTrue = (steps: string[][]) =>
    looks.some((_, first) =>
      steps.every((group, step) => group.every((name) => among(looks[first + step]?.inside ?? [], name))),
    );
  return looks.slice(2).flatMap((third, first) => {
    const truth = groups.slice(first, first + 3) as [string[], string[], string[]];
    if (truth.some((group) => group.length === 0)) return [];
    const random = chance(third.id);
    const [a, b, c] = truth;
    const reorderings = [
      [a, c, b],
      [b, a, c],
      [b, c, a],
      [c, a, b],
      [c, b, a],
    ];
    const reordered = inRandomOrder(reorderings, random).find((steps) => !couldBeTrue(steps));
    if (!reordered) return [];
    const options = [say(truth), say(reordered)];
    for (let tries = 0; tries < SEQUENCE_TRIES && options.length <= WRONG_OPTIONS; tries++) {
      // Groups of the true sizes, so that length gives nothing away.
      const steps = inRandomOrder(truth, random).map(({ length }) =>
        inRandomOrder(askable(objects), random).slice(0, length),
      );
      if (!couldBeTrue(steps) && !options.some((option) => sameThing(option, say(steps)))) options.push(say(steps));
    }
    if (options.length <= WRONG_OPTIONS) return [];
    const question = "Which sequence gives the last three places where the user's gaze rested, in order?";
    return { key: String(third.id), time: third.start, question, options, about: [], ordered: true };
  });
};

const attribute: Generator['make'] = ({ looks }) =>
  looks.flatMap(({ id, start, main, attribute }) =>
    attribute
      ? {
          key: String(id),
          time: start,
          question: `What is the ${attribute.kind} of the object that the user is gazing at?`,
          options: [attribute.right, ...attribute.wrong],
          about: [main],
        }
      : [],
  );

const futureAction: Generator['make'] = ({ looks, actions }, chance) =>
  looks.flatMap(({ id, end }) => {
    const next = actions.find(({ start }) => start >= end + ACTION_AFTER.least && start <= end + ACTION_AFTER.most);
    // What is under way, or comes sooner still, would be a right answer too.
    const sooner = actions.filter((action) => action.end > end && action.start <= (next?.start ?? 0));
    const texts = (list: Action[]) => unique(list.map(({ text }) => text));
    const options = fourOptions(next?.text, except(texts(actions), texts(sooner)), chance(id));
    const question = 'Going by where the user has been gazing, what are they about to do?';
    return options ? { key: String(id), time: end, question, options, about: [] } : [];
  });

function alerts(side: 'inside' | 'outside', say: (name: string) => string): Generator['make'] {
  return ({ looks, duration }) =>
    unique(looks.flatMap((look) => look[side])).flatMap((target) => {
      const asked = (looks[0] as Look).start;
      const showing = looks.filter((look) => look[side].some((name) => sameThing(name, target)));
      const firstAppearance = (showing[0] as Look).start;
      const points = TEST_OFFSETS.map((offset) => Math.round(1e6 * (firstAppearance + offset)) / 1e6)
        .filter((time) => time >= 0 && time < duration)
        .filter((time) => side === 'inside' || (time >= asked && time <= asked + ALERT_HORIZON))
        .map((time) => ({ time, due: showing.some(({ start, end }) => start <= time && time <= end) }));
      if (!points.some(({ due }) => due)) return [];
      return {
        key: identity(target),
        time: asked,
        question: say(target),
        about: [target],
        alert: { target, firstAppearance, points },
      };
    });
}

export const GENERATORS: Record<GazeTask, Generator> = {
  past_scene_recall: {
    needs: 'an episode with three objects outside the ring, and another with one that it lacks',
    make: sceneRecall,
  },
  past_object_transition_prediction: {
    needs: 'a new object after an episode, and three objects that are in neither ring',
    make: transition,
  },
  past_gaze_sequence_matching: { needs: 'three episodes on different objects', make: sequence },
  past_non_fixated_object_identification: {
    needs: 'an episode after three objects were gazed at, and an object that never is',
    make: nonFixated,
  },
  present_object_identification_easy: {
    needs: 'three objects that are out of view in some episode',
    make: identifyEasy,
  },
  present_object_identification_hard: { needs: 'an episode with three objects outside the ring', make: identifyHard },
  present_object_attribute_recognition: { needs: 'an episode with an attribute', make: attribute },
  present_future_action_prediction: {
    needs: 'four different actions, one of them 3 to 60 s after an episode',
    make: futureAction,
  },
  proactive_gaze_triggered_alert: {
    needs: 'an object inside a ring',
    make: alerts('inside', (name) => `Alert me when I gaze at the ${name}.`),
  },
  proactive_object_appearance_alert: {
    needs: 'an object outside a ring within 300 s of the first episode',
    make: alerts('outside', (name) => `Alert me when the ${name} is in view, away from my gaze.`),
  },
};
