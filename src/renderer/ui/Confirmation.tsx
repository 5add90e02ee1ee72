// Puts the core's question to the user, where a call needs their word to go on.
import { useConfirmation } from '../api/transport';
import { Button } from './Button';
import { Dialog } from './Dialog';

export function Confirmation() {
  const { open } = useConfirmation();
  if (!open) return null;
  const answer = (input?: object) => {
    useConfirmation.setState({ open: undefined });
    open.resolve(input);
  };
  const footer = (
    <>
      <Button onClick={() => answer()}>Cancel</Button>
      {open.answers.map(({ label, input }, index) => (
        <Button
          key={label}
          look={index === open.answers.length - 1 ? 'primary' : undefined}
          onClick={() => answer(input)}
        >
          {label}
        </Button>
      ))}
    </>
  );
  return (
    <Dialog title={open.title} onClose={() => answer()} footer={footer}>
      <p className="confirmation">{open.text}</p>
    </Dialog>
  );
}
