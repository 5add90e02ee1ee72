import { inRoot, installedTool, installTool, inTools, onPath, run, SetupError, say, windows } from './shell.js';

const PYTHON = windows ? 'Scripts/python.exe' : 'bin/python';
const REQUIREMENTS = 'bench/speed/requirements.txt';

/** A Python that has the libraries which the speed benchmark compares against. */
export function ensurePeers() {
  if (!installedTool('peers', [PYTHON])) {
    const python = ['python3', 'python'].map(onPath).find(Boolean);
    if (!python) throw new SetupError('The benchmark compares against Python libraries. Install Python 3.11 or later.');
    say('getting decord, PyAV, OpenCV and evalica from PyPI into .tools/');
    const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '-r', inRoot(REQUIREMENTS)];
    installTool('peers', (prefix) => run(python, ['-m', 'venv', prefix]) && run(inTools('peers', PYTHON), pip));
  }
  const installed = installedTool('peers', [PYTHON]);
  if (!installed) throw new SetupError(`The packages in ${REQUIREMENTS} could not be installed; see above.`);
  return installed;
}
