// One battle on screen: the video and the question beside the two answers. Judging, browsing and evolving share it.

import { type ReactNode, useRef } from 'react';
import type { ArenaVideo } from '../../../shared/arena/api';
import { SIDES, type Side } from '../../../shared/arena/types';
import { Player, type PlayerHandle } from '../../player/Player';
import { useShortcuts } from '../../ui/keys';
import { Markdown, SeekContext } from '../../ui/Markdown';
import { Name } from '../../ui/Name';
import { scrolls } from '../../ui/scrolling';
import { Notice } from '../../ui/states';
import { scrollAnswers } from './answers';

export interface Corner {
  answer: string | null;
  /** Beside the heading, such as the model's name. */
  tag?: ReactNode;
  below?: ReactNode;
}

interface Props {
  /** Tells one battle from the next, so that the answers start scrolled to their top. */
  id: number;
  video: ArenaVideo;
  persona: string;
  question: string;
  round: number;
  cutOff: Side[];
  corners: [Corner, Corner];
  children?: ReactNode;
}

const LETTERS = ['A', 'B'] as const;

export function Duel({ id, video, persona, question, round, cutOff, corners, children }: Props) {
  const player = useRef<PlayerHandle>(null);
  useShortcuts('Answers', [
    {
      keys: ['PageUp', 'PageDown'],
      does: 'Scroll both',
      run: ({ key }) => scrollAnswers(key === 'PageUp' ? -0.85 : 0.85),
    },
  ]);
  return (
    <div className="duel">
      <div className="duel-brief">
        {video.name && <Player ref={player} clips={[{ kind: 'video', ...video }]} />}
        <div ref={scrolls} className="duel-question" key={id}>
          {video.warning && <Notice tone="warning" problem={video.warning} />}
          <section aria-label="Question">
            <h3>{round ? `Question, evolved ${round === 1 ? 'once' : `${round} times`}` : 'Question'}</h3>
            <p className="asked">{question || 'The source holds only the vote.'}</p>
          </section>
          {persona && (
            <section aria-label="Persona">
              <h3>Asked by</h3>
              <p className="muted">{persona}</p>
            </section>
          )}
          {children}
        </div>
      </div>
      <SeekContext value={(seconds) => player.current?.showTime(seconds)}>
        {corners.map(({ answer, tag, below }, index) => (
          <section key={`${id} ${LETTERS[index]}`} className="corner" aria-label={`Answer ${LETTERS[index]}`}>
            <header className="row">
              <b className="letter">{LETTERS[index]}</b>
              <span className="grow">{typeof tag === 'string' ? <Name>{tag}</Name> : tag}</span>
              {cutOff.includes(SIDES[index] as Side) && (
                <span className="tag warns" title="The model reached its token limit before it had finished">
                  cut off
                </span>
              )}
            </header>
            <div ref={scrolls} className="corner-answer" data-corner={index}>
              {answer === null ? (
                <small>{question ? 'Shown once both models have answered.' : 'No answer is on record.'}</small>
              ) : (
                <Markdown>{answer}</Markdown>
              )}
            </div>
            {below && <footer ref={scrolls}>{below}</footer>}
          </section>
        ))}
      </SeekContext>
    </div>
  );
}
