// The frame of a pack's page: whose it is, the instructions, and saving the file.
import { BookOpen, Download, FolderInput, Keyboard } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Shortcuts } from '../app/Shortcuts';
import { Instructed, showInstructions } from '../screens/arena/Instructed';
import { Button, IconButton } from '../ui/Button';
import { EVERYWHERE, useShortcuts } from '../ui/keys';
import { PageHeader } from '../ui/Page';
import { Notice } from '../ui/states';
import { Toaster } from '../ui/Toaster';
import { attempt, toast } from '../ui/toasts';
import { content } from './content';
import { isUnsaved, loadFile, saveFile, useWork } from './work';

/** Stands for the arena's or the dataset's name, which a pack does not hold. */
export const HOME = 'pack';

function save(): void {
  saveFile();
  toast('Send the saved file to whoever gave you this folder. You can go on, and save again.');
}

export function SaveButton() {
  return (
    <Button look="primary" icon={Download} disabled={useWork().steps.length === 0} onClick={save}>
      Save the file to send
    </Button>
  );
}

interface Props {
  title: string;
  instructions: string;
  controls?: ReactNode;
  children: ReactNode;
}

export function PackPage({ title, instructions, controls, children }: Props) {
  const work = useWork();
  const [help, setHelp] = useState(false);
  // The screen starts afresh from the work that a file brings in.
  const [loads, setLoads] = useState(0);
  const picker = useRef<HTMLInputElement>(null);
  const load = async (file?: File) => {
    if (!file) return;
    await loadFile(file);
    setLoads(loads + 1);
    toast(`Brought in the work in ${file.name}.`);
  };
  useShortcuts(EVERYWHERE, [
    { keys: ['?'], does: 'Show these shortcuts', run: () => setHelp(true) },
    { keys: ['Mod+s'], does: 'Save the file to send', run: save },
  ]);
  const status = isUnsaved(work)
    ? 'Some work is not in a saved file yet'
    : work.steps.length > 0 && 'All work is in the saved file';
  return (
    <main className="pack">
      <PageHeader title={`${title}: ${content.person}`} about={status}>
        {controls}
        {instructions && <IconButton icon={BookOpen} label="Instructions" shortcut="I" onClick={showInstructions} />}
        <IconButton icon={Keyboard} label="Keyboard shortcuts" shortcut="?" onClick={() => setHelp(true)} />
        <IconButton icon={FolderInput} label="Go on from a saved file" onClick={() => picker.current?.click()} />
        <SaveButton />
      </PageHeader>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) =>
          attempt(() => load(target.files?.[0])).then(() => Object.assign(target, { value: '' }))
        }
      />
      {!work.isKept && (
        <Notice tone="warning">
          This browser does not keep your work when the tab closes. Save the file before you leave, and go on from it
          later.
        </Notice>
      )}
      <Instructed key={loads} text={instructions} home={HOME}>
        {children}
      </Instructed>
      {help && <Shortcuts onClose={() => setHelp(false)} />}
      <Toaster />
    </main>
  );
}
