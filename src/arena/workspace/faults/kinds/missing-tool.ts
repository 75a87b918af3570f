import { putFile } from '../../../../system/files.ts';
import { type Fault, fillProgram } from '../fault.ts';

export const missingTool: Fault = {
  async plant({ machine, channel }, { tool = 'rg' }) {
    const shim = fillProgram('not-found.sh', { REPORT: channel.command('call'), TOOL: tool });
    putFile(machine.path('opt'), `bin/${tool}`, shim, true);
    return {
      summary: `${tool} always exits 127`,
      work: [],
      missingTool: tool,
      provokedBy: 'calling-tool',
      facts: { tool },
      proof: { script: `command -v ${tool} || exit 1; ${tool} --version`, exitCode: 127 },
    };
  },
};
