import { Captions, PenLine, Trash2, VideoOff } from 'lucide-react';
import { useState } from 'react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { setParams, useRoute } from '../../app/route';
import { Player } from '../../player/Player';
import { AsPerson } from '../../ui/AsPerson';
import { Button, IconButton } from '../../ui/Button';
import { useDraft, usePerson } from '../../ui/drafts';
import { Form, LinesField } from '../../ui/Form';
import { Name } from '../../ui/Name';
import { PagedList } from '../../ui/PagedList';
import { scrolls } from '../../ui/scrolling';
import { Empty, Loaded, Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';

const BLANK = { persona: '', question: '' };

function QuestionForm({ arena, video, author }: { arena: string; video: string; author: string }) {
  const [{ persona, question }, setDraft, discard, typed] = useDraft(`question/${video}`, BLANK, arena);
  const add = async () => {
    const sent = typed();
    await call('arena.ask', { arena, video, author, ...sent });
    if (typed() !== sent) return;
    // The same persona often has a second question.
    if (sent.persona) setDraft({ ...sent, question: '' });
    else discard();
  };
  return (
    <Form label="Write a question" action="Add question" ready={question.trim() !== ''} onSubmit={add}>
      <LinesField
        label="Persona"
        placeholder="Who is asking? Only judges see this."
        value={persona}
        onChange={(text) => setDraft({ ...typed(), persona: text })}
      />
      <LinesField
        label="New question"
        rows={3}
        placeholder="One that needs the video, and gives none of it away."
        value={question}
        onChange={(text) => setDraft({ ...typed(), question: text })}
      />
    </Form>
  );
}

/** Browsing needs no name, and writing does. */
function Writing({ arena, video }: { arena: string; video: string }) {
  const { name } = usePerson();
  const [asked, setAsked] = useState(false);
  if (!name && !asked)
    return (
      <div className="row">
        <Button icon={PenLine} onClick={() => setAsked(true)}>
          Write a question
        </Button>
      </div>
    );
  return (
    <AsPerson title="Who is writing?" about="Your name is saved with each question and vote.">
      {(author) => <QuestionForm key={video} arena={arena} video={video} author={author} />}
    </AsPerson>
  );
}

function VideoView({ arena, name }: { arena: string; name: string }) {
  const remove = async (id: number) => {
    const { videoId, ...removed } = await call('arena.unask', { arena, question: id });
    toast('Removed the question.', { undo: () => call('arena.ask', { ...removed, arena, video: videoId }) });
  };
  return (
    <Loaded query={useApi('arena.video', { arena, video: name }, { keep: true })}>
      {({ video, questions }) => (
        <div className="result">
          <div className="result-media">
            <Player clips={[{ kind: 'video', ...video }]} />
          </div>
          <div className="result-text" ref={scrolls}>
            {video.warning && <Notice tone="warning" problem={video.warning} />}
            <Writing arena={arena} video={video.name} />
            {questions.length > 0 && (
              <section className="stack" aria-label="Questions">
                <h3>{count(questions.length, 'question')} here</h3>
                {questions.map((question) => (
                  <div key={question.id} className="row video-question">
                    <p className="grow">
                      {question.question}
                      <small className="under">
                        {[
                          question.persona,
                          question.author && `written by ${question.author}`,
                          question.round > 0 && `round ${question.round}`,
                        ]
                          .filter(Boolean)
                          .join(' · ')}
                      </small>
                    </p>
                    {question.battles ? (
                      <span className="tag">{count(question.battles, 'battle')}</span>
                    ) : (
                      <IconButton icon={Trash2} label="Remove this question" onClick={() => remove(question.id)} />
                    )}
                  </div>
                ))}
              </section>
            )}
          </div>
        </div>
      )}
    </Loaded>
  );
}

export function VideosTab({ arena }: { arena: ArenaSummary }) {
  const video = useRoute((route) => route.params.video);
  return (
    <div className="split narrow">
      <aside>
        <PagedList
          label="Videos"
          method="arena.videos"
          input={{ arena: arena.name }}
          rowHeight={54}
          selection={{ id: video, idOf: (row) => row.name, onSelect: (name) => setParams({ video: name }) }}
          empty={<Empty title="No videos">Add a folder of them with “Merge in”.</Empty>}
        >
          {(row) => (
            <>
              <span className="grow">
                <span>
                  <Name>{row.name}</Name>
                </span>
                <small className="truncate">
                  {[count(row.questions, 'question'), row.topic].filter(Boolean).join(' · ')}
                </small>
              </span>
              {row.subtitles && <Captions size={14} className="muted" role="img" aria-label="Has subtitles" />}
              {row.missing && <VideoOff size={14} className="muted" role="img" aria-label="Video missing" />}
            </>
          )}
        </PagedList>
      </aside>
      <article>{video && <VideoView arena={arena.name} name={video} />}</article>
    </div>
  );
}
