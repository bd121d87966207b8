// What crosses between these scripts and the Go side of the bridge.

/** A value that a plugin handed over, of which nothing is known. */
export type Foreign = any;

export interface Agent {
  id: string;
  workspace: string;
}

export interface Setup {
  id: string;
  name?: string;
  version?: string;
  entry: string;
  events?: string[];
  export?: string;
  mode: 'gateway' | 'cli' | 'capture';
  /** Which of the capture's two worlds this is. */
  world: number;
  /** The target, in a capture. */
  platform?: string;
  arch?: string;
  stateDir: string;
  agents: Agent[];
  /** The bundle mentions onDiagnosticEvent. */
  diagnostics: boolean;
  /** The gateway asks for tools that are registered after register has returned. */
  lateTools: boolean;
  holdsContextSlot: boolean;
}

export interface Site {
  file: string;
  line: number;
  column: number;
}

export interface Remark {
  message: string;
  fatal?: boolean;
  site?: Site;
}

export interface Registration {
  kind: string;
  name: string;
  key?: string;
  site?: Site;
  [detail: string]: unknown;
}

export interface Scope {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  runId?: string;
  trigger?: string;
  workspace?: string;
  chat: { channel: string; id: string; accountId?: string; type?: string; threadId?: string; guildId?: string; title?: string };
  sender: { id: string; name?: string; username?: string; phone?: string };
  owner: boolean;
  sandboxed: boolean;
  confined: boolean;
  tools?: string[];
}

export interface Part {
  type: string;
  text?: string;
  mimeType?: string;
  data?: string;
  id?: string;
  name?: string;
  arguments?: unknown;
  signature?: string;
}

export interface Usage {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export interface Message {
  role: string;
  content: Part[] | null;
  time?: string;
  toolCallId?: string;
  toolName?: string;
  isError?: boolean;
  provider?: string;
  model?: string;
  usage?: Usage;
  stopReason?: string;
}

/** One call of a handler. Each kind of handler reads the facts that belong to it; those that are zero are absent. */
export interface Facts {
  key: string;
  scope: Scope;
  name?: string;
  id?: string;
  text?: string;
  system?: string;
  params?: Foreign;
  message?: Message;
  messages?: Message[];
  result?: { content: Part[] | null; details?: unknown; isError?: boolean };
  files?: { name: string; content: string }[];
  error?: string;
  reason?: string;
  previous?: string;
  provider?: string;
  model?: string;
  usage?: Usage;
  time?: number;
  durationMs?: number;
  messageCount?: number;
  tokenCount?: number;
  compactedCount?: number;
  port?: number;
  authorized?: boolean;
  /** A number that the other side handed out earlier. */
  ticket?: number;
}

export interface Call {
  aborted: boolean;
  signal: AbortSignal;
}

export type Handler = (facts: Facts, call: Call) => unknown;
