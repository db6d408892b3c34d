import { factOf } from '../../../../core/fact.js';
import type { Finding, SessionItem } from '../../../../core/inspection.js';
import type { FinishedTrials, Trial } from '../../../inspector.js';
import { isInHome, withoutCell } from '../../../subject.js';
import { commandOf, type Server, serverName } from '../../config/declared.js';
import { serverWithoutCredentials } from '../../config/home.js';
import { isFaultOfCopy } from '../../config/scripts.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { warningsIn } from '../../inspect/observed.js';
import { sessionsOf } from '../../inspect/sessions.js';
import type { ClaudeRule } from '../rule.js';

/** With consent, an MCP server that doesn't start. */
export const servers: ClaudeRule = {
  codes: ['mcp-failed'],
  check(survey, trials) {
    const views = viewServers(survey, trials);
    const unstarted = views.filter(({ trial }) => !trial).map(({ name }) => name);
    const sentence = `Whether the MCP servers start, and what they offer (${unstarted.join(', ')}): that needs --trust.`;
    return {
      findings: views.flatMap(({ finding }) => finding ?? []),
      notChecked: [
        ...views.flatMap(({ doubt }) => doubt ?? []),
        ...(unstarted.length > 0 ? [{ sentence, notRun: { noun: 'MCP server', count: unstarted.length } }] : []),
      ],
    };
  },
};

interface ServerView extends Pick<SessionItem, 'name' | 'state' | 'reason'> {
  server: Server;
  /** The session that could have started it. */
  trial?: Trial;
  finding?: Finding;
  /** Why its state is not known. */
  doubt?: string;
}

export function viewServers(survey: ClaudeSurvey, trials: FinishedTrials): ServerView[] {
  const sessions = sessionsOf(survey, trials).filter(({ ranPrograms }) => ranPrograms);
  return survey.servers.map((server) => {
    const plugin = survey.plugins.find((own) => own === server.source.plugin);
    const trial = sessions.find(({ plugins }) => !plugin || plugins.includes(plugin))?.trial;
    const view = { server, name: serverName(server), trial };
    return trial ? { ...view, ...judgeServer(server, survey, trial) } : { ...view, state: 'not checked' };
  });
}

/** Among servers with one name, the user's own for this project wins, then the nearest file's, then the home's. */
function winnerOf(server: Server, { servers: all }: ClaudeSurvey): Server {
  const named = all.filter((other) => serverName(other) === serverName(server));
  return named.find(({ isLocal }) => isLocal) ?? named[0] ?? server;
}

function judgeServer(server: Server, survey: ClaudeSurvey, trial: Trial): Omit<ServerView, 'server' | 'name'> {
  const { file, line } = server;
  const name = serverName(server);
  const winner = winnerOf(server, survey);
  if (winner !== server) return { state: 'ignored', reason: `The server of that name in ${winner.file} wins.` };
  const status = factOf(trial.observation.facts, `mcp.${name}`);
  if (status === 'connected') return { state: 'offered' };
  const failure = warningsIn(trial, 'mcp-failed').find(({ subject }) => subject === name);
  const evidence = withoutCell(survey, failure?.message ?? '');
  const config = isInHome(file) ? serverWithoutCredentials(server.config) : server.config;
  const command = commandOf({ ...server, config });
  const lacksLogin = JSON.stringify(config) !== JSON.stringify(server.config);
  const launch = `${command} ${JSON.stringify(config.env ?? '')}`;
  const lacksFiles = isFaultOfCopy(survey.needs.get(server), launch, failure?.said ?? evidence);
  if (status === 'failed' && (lacksLogin || lacksFiles || config.url !== undefined)) {
    const doubt = `The MCP server ${name} may need the network, a login or what probe's copy lacks. ${evidence}`;
    return { state: 'not checked', doubt };
  }
  if (failure) {
    const message = `The MCP server ${name} doesn't start, so its tools are missing.`;
    const fix = `Run it by hand: ${command}`;
    const finding: Finding = { code: 'mcp-failed', file, line, subject: server.name, message, evidence, fix };
    return { state: 'ignored', reason: message, finding };
  }
  if (status === null || status === 'disabled')
    return {
      state: 'ignored',
      reason: 'Claude Code did not try to start it: a setting or policy leaves it out, or its entry is invalid.',
    };
  return { state: 'not checked', doubt: `The MCP server ${name}: its status at the start was "${status}".` };
}
