import path from 'node:path';
import { listFolder } from '../../../support/files.js';
import { isMap, parseMap, textAt } from '../../../support/json.js';
import type { SessionSetup } from '../../harness.js';
import { configFolder } from '../config/settings-files.js';
import { logFile } from '../launch/command.js';
import { declaresServers, readServers } from './servers.js';
import { entriesIn, isOver, transcriptFiles } from './transcript.js';

/** The log never mentions a server that is turned off, so probe waits only this long for a server to start. */
const serverStartMs = 5000;

/** Reads a running session's progress from its files, which lag behind its screen. */
export class SessionProgress {
  private readonly startedAt = Date.now();
  private firstAskedAt?: number;

  constructor(private readonly setup: SessionSetup) {}

  /** The session's status: `idle`, `busy` or `waiting`. Old releases record none. */
  status(): string | undefined {
    const { row, files } = this.setup;
    const folder = path.join(configFolder(row, files.root), 'sessions');
    const sessions = listFolder(folder).map((name) => parseMap(files.read(path.join(folder, name)) ?? ''));
    return textAt(sessions.find((session) => session?.entrypoint === 'cli')?.status);
  }

  /** A first request doesn't wait for MCP servers, and would lack their tools. */
  isConnecting(): boolean {
    const statuses = Object.values(readServers(this.setup.files.read(logFile) ?? ''));
    this.firstAskedAt ??= Date.now();
    if (statuses.length > 0) return statuses.includes('pending');
    return Date.now() - this.firstAskedAt < serverStartMs && declaresServers(this.setup);
  }

  /** A setting can turn the transcript off. */
  keepsTranscript(): boolean {
    return this.transcripts().length > 0;
  }

  hasEntries(since: number): boolean {
    return this.entries(since).length > 0;
  }

  hasEndedTurn(since: number): boolean {
    return isOver(this.entries(since));
  }

  /** Whether an agent in the background has yet to report back, or its report has yet to be answered. */
  awaitsAgent(): boolean {
    const entries = this.entries(this.startedAt);
    const agents = entries.flatMap(({ toolUseResult: result }) =>
      isMap(result) && result.status === 'async_launched' && result.agentId ? String(result.agentId) : [],
    );
    if (agents.length === 0) return false;
    const reports = this.transcripts().flatMap((text) => text.split('\n'));
    const hasReported = (id: string) =>
      reports.some((line) => line.includes(`<task-id>${id}<`) && parseMap(line)?.type !== 'queue-operation');
    return !agents.every(hasReported) || !this.hasEndedTurn(this.startedAt);
  }

  private entries(since: number) {
    return entriesIn(this.transcripts(), since);
  }

  private transcripts(): string[] {
    const { row, files } = this.setup;
    return transcriptFiles(row, files.root).map((file) => files.read(file) ?? '');
  }
}
