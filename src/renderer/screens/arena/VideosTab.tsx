import { Captions, Plus, Trash2, VideoOff } from 'lucide-react';
import { useState } from 'react';
import type { ArenaSummary } from '../../../shared/arena/api';
import { count } from '../../../shared/text';
import { useApi } from '../../api/queries';
import { call } from '../../api/transport';
import { setParams, useRoute } from '../../app/route';
import { Player } from '../../player/Player';
import { Button, IconButton } from '../../ui/Button';
import { PagedList } from '../../ui/PagedList';
import { Empty, Loaded, Notice } from '../../ui/states';
import { toast } from '../../ui/toasts';

function VideoView({ arena, name }: { arena: string; name: string }) {
  const [persona, setPersona] = useState('');
  const [question, setQuestion] = useState('');
  const add = async () => {
    await call('arena.ask', { arena, video: name, persona, question });
    setQuestion('');
  };
  const remove = async (own: { id: number; persona: string; question: string }) => {
    await call('arena.unask', { arena, question: own.id });
    toast('Removed the question.', {
      undo: () => call('arena.ask', { arena, video: name, persona: own.persona, question: own.question }),
    });
  };
  return (
    <Loaded query={useApi('arena.video', { arena, video: name }, { keep: true })}>
      {({ video, questions }) => (
        <>
          <Player clips={[{ ...video, kind: 'video' }]} />
          <div className="inspector">
            <section aria-label="Questions">
              {video.warning && <Notice tone="warning">{video.warning}</Notice>}
              <h3>{count(questions.length, 'question')}</h3>
              {questions.map((own) => (
                <div key={own.id} className="row">
                  <p className="grow">
                    {own.question}
                    <small className="under">
                      {[own.persona, own.author && `written by ${own.author}`, own.round > 0 && `round ${own.round}`]
                        .filter(Boolean)
                        .join(' · ')}
                    </small>
                  </p>
                  {own.battles ? (
                    <span className="tag">{count(own.battles, 'battle')}</span>
                  ) : (
                    <IconButton icon={Trash2} label="Remove this question" onClick={() => remove(own)} />
                  )}
                </div>
              ))}
            </section>
            <section>
              <h3>Write a question</h3>
              <textarea
                aria-label="Persona"
                rows={2}
                placeholder="Who is asking? Only judges see this."
                value={persona}
                onChange={({ target }) => setPersona(target.value)}
              />
              <textarea
                aria-label="New question"
                rows={3}
                placeholder="A question that needs the video, and gives none of it away."
                value={question}
                onChange={({ target }) => setQuestion(target.value)}
              />
              <div className="row">
                <Button look="primary" icon={Plus} disabled={question.trim() === ''} onClick={add}>
                  Add the question
                </Button>
              </div>
            </section>
          </div>
        </>
      )}
    </Loaded>
  );
}

export function VideosTab({ arena }: { arena: ArenaSummary }) {
  const video = useRoute((route) => route.params.video);
  return (
    <div className="split battles">
      <aside>
        <PagedList
          label="Videos"
          method="arena.videos"
          input={{ arena: arena.name }}
          rowHeight={54}
          selection={{ id: video, idOf: (row) => row.name, onSelect: (name) => setParams({ video: name }) }}
          empty={<Empty title="No videos">Add a folder of them.</Empty>}
        >
          {(row) => (
            <>
              <span className="grow">
                <span className="truncate">{row.name}</span>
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
