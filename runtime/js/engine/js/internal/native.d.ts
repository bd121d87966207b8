// The Go functions behind require('internal/native'). Most code wants internal/host.

export interface ErrorDescription {
  name?: string;
  message: string;
  props?: Record<string, unknown>;
  cause?: ErrorDescription;
}
export interface Outcome {
  value: any;
  error?: ErrorDescription;
}
export interface Frame {
  function: string;
  /** Empty for a native function. */
  file: string;
  line: number;
  column: number;
}
export type ModuleFunction = (exports: any, require: any, module: any, filename: string, dirname: string) => void;

/** Runs an operation now. */
export function call(name: string, json: string): Outcome;
/** Starts an operation, and returns its task. */
export function start(name: string, json: string): number;
/** Starts a timer, or with a negative delay an immediate, and returns its task. */
export function timer(milliseconds: number): number;
export function cancel(task: number): void;
/** Says whether a task keeps the loop from being idle. */
export function ref(task: number, referenced: boolean): void;
/** Asks for the hook runTicks before the next microtask. */
export function wantTicks(): void;
/** Answers a call from Go, with a result or with an exception's description. */
export function finish(call: number, succeeded: boolean, json: string): void;
/** Ends the VM. */
export function exit(code: number): never;
/** Tells a capture that the script looked at its surroundings. */
export function note(what: string, detail: string): void;
export function log(level: string, message: string): void;
/** Logs an exception's description. */
export function report(kind: string, json: string): void;
/** Collects garbage now, which is when the callbacks of a FinalizationRegistry come due. */
export function collect(): void;
export function memory(): [used: number, limit: number];

/** Compiles a module of the VM's options. Only a script has a file. */
export function load(name: string): [run: ModuleFunction, id: string, file?: string] | undefined;
export function compile(source: string, file: string): ModuleFunction;
export function intl(json: string): Outcome;

/** The stack in QuickJS's form, from the caller of `above` outwards. */
export function rawStack(above?: Function): string;
/** Gives an object a stack that is made from a raw one when it is read. */
export function setStack(target: object, raw: string): void;
export function frames(raw: string): Frame[];

/** QuickJS's number for the kind of an object, and 0 for a primitive. */
export function classOf(value: unknown): number;
/** The state is 0 for pending, 1 for fulfilled and 2 for rejected. */
export function promiseState(promise: Promise<unknown>): [state: number, result: unknown];
export function proxyParts(value: unknown): [target: object, handler: object] | undefined;

export function utf8Encode(text: string): ArrayBuffer;
export function utf8Length(text: string): number;
export function utf8Decode(bytes: Uint8Array): string;
export function utf8Valid(bytes: Uint8Array): boolean;
export function compareBytes(a: Uint8Array, b: Uint8Array): number;
export function findBytes(within: Uint8Array, wanted: Uint8Array): number;
