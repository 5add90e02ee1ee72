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
  // Answers that name something are equals, and there may be many.
  const isChoice = open.answers.some(({ input }) => Object.values(input).some((value) => typeof value === 'string'));
  const buttons = open.answers.map(({ label, input }, index) => (
    <Button
      key={label}
      look={!isChoice && index === open.answers.length - 1 ? 'primary' : undefined}
      onClick={() => answer(input)}
    >
      {label}
    </Button>
  ));
  const footer = (
    <>
      <Button onClick={() => answer()}>Cancel</Button>
      {!isChoice && buttons}
    </>
  );
  return (
    <Dialog title={open.title} onClose={() => answer()} footer={footer}>
      <p className="confirmation">{open.text}</p>
      {isChoice && <div className="stack choices">{buttons}</div>}
    </Dialog>
  );
}
