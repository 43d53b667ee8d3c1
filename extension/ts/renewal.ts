// Replaces the debugger attachment whenever the tab navigates, without the core having to know.
//
// In each new document Chrome applies every client's "pause on exceptions" setting again, and the client that
// attached last wins. That is always this extension, which would turn DevTools' setting off and cannot read it.
// A client that attaches during the navigation has nothing to apply, so DevTools' setting survives.
//
// Such a client is heard only once the new document has begun to run, which is too late for the agent of
// watchpoints and memory checks. While those are on, the attachment is kept, and the pane tells the cost.

export interface Call {
  method: string;
  params?: Record<string, unknown>;
}

export interface ProtocolEvent extends Call {
  sessionId?: string;
}

export interface Frame {
  id: string;
  parentId?: string;
  url: string;
}

export interface RenewalHost {
  send(call: Call): Promise<unknown>;
  /** Attaches afresh and makes the calls. It returns the tab's frame once the navigation is over. */
  reattach(calls: Call[]): Promise<Frame | undefined>;
  /** Makes a call that cannot overtake `reattach`, as one by `send` can. */
  sendInTurn(call: Call): void;
  /** Gives the core an event. */
  deliver(event: ProtocolEvent): void;
  /** Says that the tab set out for another origin without the agent for checks, and has ended up where it was. */
  agentLost(): void;
}

const holdMethod = 'Debugger.setInstrumentationBreakpoint';
/** The calls whose effect a new attachment needs too. */
const lasting =
  /\.(enable|addBinding|setAutoAttach|setBlackboxPatterns|setBreakpointsActive|setInstrumentationBreakpoint)$/;

/** A later call with the same key replaces an earlier one. */
const keyOf = ({ method, params }: Call) => `${method}${params?.name ?? ''}`;

const originOf = (url = '') => URL.parse(url)?.origin;

/** A document's request waits for the old attachment to go, and a module's response for the new one to be ready. */
const intercept: Call = {
  method: 'Fetch.enable',
  params: { patterns: [{ resourceType: 'Document' }, { urlPattern: '*.wasm*', requestStage: 'Response' }] },
};

export class Renewal {
  /** Settles when the attachment can be used. */
  ready: Promise<void> = Promise.resolve();
  #host: RenewalHost;
  #settings = new Map<string, Call>();
  #holdId: unknown;
  #frame: Frame | undefined;
  /** Whether new documents get the agent for checks. */
  #injects = false;
  /** The origin whose agent a navigation has left behind, until that navigation ends. */
  #agentLeftAt: string | undefined;
  #children = new Set<unknown>();
  /** The navigation that the attachment was last replaced for. Chrome tells each new attachment of it again. */
  #navigation: unknown;
  /** The events that wait for the navigation to end, while there is one. */
  #waiting: ProtocolEvent[] | undefined;

  constructor(host: RenewalHost) {
    this.#host = host;
    // These fail only when the attachment ends, which is reported.
    host.send(intercept).catch(() => {});
    host.send({ method: 'Page.getFrameTree' }).then(
      (reply) => {
        this.#frame = (reply as { frameTree: { frame: Frame } }).frameTree.frame;
      },
      () => {},
    );
  }

  /** Makes one of the core's calls to the tab itself, and remembers it if its effect lasts. */
  async send(call: Call): Promise<unknown> {
    await this.ready;
    if (lasting.test(call.method)) this.#settings.set(keyOf(call), call);
    if (call.method.endsWith('ScriptToEvaluateOnNewDocument')) this.#injects = call.method.startsWith('Page.add');
    if (call.method === 'Debugger.removeBreakpoint' && call.params?.breakpointId === this.#holdId) {
      this.#settings.delete(holdMethod);
    }
    const reply = await this.#host.send(call);
    if (call.method === holdMethod) this.#holdId = (reply as { breakpointId: string }).breakpointId;
    return reply;
  }

  receive(event: ProtocolEvent): void {
    const navigation = this.#navigationOf(event);
    if (navigation && navigation !== this.#navigation && !this.#keepsAgent(event)) this.#renew(navigation);
    else if (event.method === 'Fetch.requestPaused') void this.#release(event);
    else if (this.#waiting) this.#waiting.push(event);
    else this.#deliver(event);
  }

  /**
   * Returns the ID of the tab's navigation that an event tells of, if any. A redirect gives only a request, and a
   * page from a service worker or the back-forward cache gives none.
   */
  #navigationOf({ sessionId, method, params }: ProtocolEvent): unknown {
    if (sessionId || !this.#frame || params?.frameId !== this.#frame.id) return;
    if (method === 'Fetch.requestPaused' && params.resourceType === 'Document') {
      return params.networkId ?? params.requestId;
    }
    const leavesDocument = !/sameDocument/i.test(`${params.navigationType}`);
    return method === 'Page.frameStartedNavigating' && leavesDocument ? params.loaderId : undefined;
  }

  async #release(event: ProtocolEvent): Promise<void> {
    const goOn = { method: 'Fetch.continueRequest', params: { requestId: event.params?.requestId } };
    // A document that arrived before the new attachment would load its modules unseen.
    if (event.params?.resourceType === 'Document') return this.#host.sendInTurn(goOn);
    await this.ready;
    this.#deliver(event);
    // The request has gone on by itself if its attachment has ended.
    await this.#host.send(goOn).catch(() => {});
  }

  /** Checks were asked for on one origin, so their agent does not follow the tab to another. */
  #keepsAgent({ params }: ProtocolEvent): boolean {
    const { url } = (params?.request ?? params) as { url: string };
    return this.#injects && originOf(url) === originOf(this.#frame?.url);
  }

  #renew(navigation: unknown): void {
    this.#navigation = navigation;
    if (this.#injects) {
      this.#injects = false;
      this.#agentLeftAt = originOf(this.#frame?.url);
      // The core will replace this attachment, and a page that begins to wait just as its client leaves waits forever.
      this.#settings.delete(holdMethod);
    }
    const waiting: ProtocolEvent[] = [];
    this.#waiting = waiting;
    for (const sessionId of this.#children)
      this.#deliver({ method: 'Target.detachedFromTarget', params: { sessionId } });
    this.#deliver({ method: 'Runtime.executionContextsCleared', params: {} });
    const finish = (frame?: Frame) => {
      if (this.#waiting !== waiting) return this.ready; // Another navigation has taken over.
      this.#waiting = undefined;
      this.#frame = frame ?? this.#frame;
      if (frame) this.#deliver({ method: 'Page.frameNavigated', params: { frame } });
      // The new attachment begins by listing the page's contexts. The old one's last pause or script is void.
      const first = waiting.findIndex(({ method }) => method === 'Runtime.executionContextCreated');
      waiting.forEach((event, i) => {
        if (event.sessionId || !event.method.startsWith('Debugger.') || (first >= 0 && i > first)) this.#deliver(event);
      });
      if (this.#agentLeftAt && this.#agentLeftAt === originOf(this.#frame?.url)) this.#host.agentLost();
      this.#agentLeftAt = undefined;
    };
    this.ready = this.#host.reattach([intercept, ...this.#settings.values()]).then(finish, () => finish());
  }

  #deliver(event: ProtocolEvent): void {
    if (!event.sessionId && event.method === 'Target.attachedToTarget') this.#children.add(event.params?.sessionId);
    if (!event.sessionId && event.method === 'Target.detachedFromTarget')
      this.#children.delete(event.params?.sessionId);
    this.#host.deliver(event);
  }
}
