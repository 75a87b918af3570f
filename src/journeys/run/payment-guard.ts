import type { Page, Request, WebSocketRoute } from 'playwright-core';
import { CrashtestError } from '../../system/errors.ts';
import { commits, HOW_TO_MARK, isCardField, isCardNumber, MARK_AS_PAYING, pays, sells } from '../plan/paying.ts';
import type { Action } from '../plan/schema.ts';
import type { Control } from './in-page.ts';
import { listVisibleFrames } from './sight.ts';
import { AMOUNT, readSigns } from './signs.ts';

/** Who chose an action: a model, or a person, with their step's `pays`. */
export type Consent = 'model' | 'unmarked' | 'pays' | 'no-payment';

/** The code of a refusal that blocks a written step. */
export const UNMARKED = 'unmarked-payment';

/** How far above or below a control, or its form, an amount is still beside it. */
const BESIDE_PX = 300;

/** For a model, words only lift the suspicion that an amount raises, so an unknown language is on the safe side. */
const ADDS_TO_BASKET =
  /^\W*add (\S+ ){0,6}to (\w+ )?(basket|cart|bag)\P{L}*$|^in den (warenkorb|einkaufswagen)|^ajouter au panier|^(añadir|agregar) a(l carrito| la cesta)|^aggiungi al carrello|^加入购物车|^カートに(入れる|追加)/iu;
const MOVES_ON = /^(check ?out|continue|next|proceed|review|search|filter|sort|zur kasse|weiter|suchen)\b/i;

const CHARGING_PATH = /\/(charges?|pay|payments?|purchases?)(\.\w+)?\/?$/i;
const CLOSING_ADDRESS =
  /[/=](pay|buy|purchase|charge|confirm|place|(order|checkout)s?\/(\w+\/)?(complete|submit|create))([-_]?(now|order|payment))?(\.\w+)?([/?&]|$)/i;
const REPORTING_PATH = /\/_?(analytics|collect|track|beacon|telemetry|metrics|insights|vitals|rum)(\.\w+)?(\/|$)/i;
const HEARTBEAT = /^(\d{1,2}|p[io]ng|\{"type": ?"p[io]ng"\})$/i;
/** It asks, though by POST. */
const GRAPHQL_QUERY = /^\{[^{]*(\{.*\},)?\s*"query": ?"\s*(query\b|\{)(?!.*\bmutation\b)/;

const BINDING = '__crashtestPaymentRequest';
const WATCH_PAYMENT_REQUEST = `if (globalThis.PaymentRequest) globalThis.PaymentRequest = class extends PaymentRequest {
  constructor(...given) { super(...given); ${BINDING}(false); }
  async show(...given) {
    if (await ${BINDING}(true)) return super.show(...given);
    throw new DOMException('Refused', 'AbortError');
  }
};`;

/** What the last gesture may not send, until the next one or the next document. */
interface Watch {
  /** The sign of payment that its page showed. */
  sign: string | undefined;
  /** Which requests by GET that also rules out: those for a new page, or a script's too. */
  gets: 'none' | 'pages' | 'all';
}

const UNSIGNED: Watch = { sign: undefined, gets: 'none' };

/**
 * Keeps a run from paying unless its step is marked. A gesture on a page with signs of payment is made, but what it
 * sends is held back, since no list of gestures or labels could be whole.
 */
export class PaymentGuard {
  /** Why the run must end. A model's payment is a breach, and a person's blocks the step. */
  refusal: CrashtestError | undefined;
  consent: Consent = 'unmarked';
  private watch: Watch | undefined;
  /** Who made the last gesture. What it set off can come during later steps. */
  private actor: Consent = 'no-payment';
  private usesPaymentRequest = false;
  /** The document is the answer to a marked step's form, which a reload would send again. */
  private answersPayment = false;
  private readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  /** Only the approved host can be reached, so only it is watched. */
  async install(start: string): Promise<void> {
    const { page } = this;
    const own = ({ host }: URL): boolean => host === new URL(start).host;
    await page.exposeFunction(BINDING, (shown: boolean) => {
      this.usesPaymentRequest = true;
      return !shown || this.actor === 'pays' || !this.refuse('the page opened a payment sheet', this.actor);
    });
    await page.addInitScript(WATCH_PAYMENT_REQUEST);
    await page.context().route(own, (route) => {
      const held = this.holdsBack(route.request());
      return (held ? route.abort('aborted') : route.continue()).catch(() => {});
    });
    await page.routeWebSocket(own, (socket) => this.relay(socket));
    page.on('response', (response) => {
      const request = response.request();
      if (!request.isNavigationRequest() || request.frame() !== page.mainFrame()) return;
      if (response.status() === 204 || (response.status() >= 300 && response.status() < 400)) return;
      this.answersPayment = this.actor === 'pays' && request.method() === 'POST';
      [this.watch, this.usesPaymentRequest] = [undefined, false];
    });
  }

  /** Call it just before each action, with the control that it uses. Throws if the action itself is a payment. */
  async before(action: Action, value: string, control?: Control): Promise<void> {
    const { consent } = this;
    if (action.do === 'wait') return;
    const key = action.do === 'press' ? action.key.toLowerCase() : undefined;
    const enters = key === 'enter' || key === 'return' || (action.do === 'type' && /[\r\n]/.test(value));
    const types = 'value' in action || key?.length === 1;
    const clicks = /click|drag/.test(action.do) || key === 'space' || (action.do === 'type' && value.includes(' '));
    // Enter in a field presses its form's button.
    const pressed = control && (enters || (clicks && !control.chooses)) ? control : undefined;
    const labels = !pressed ? [] : pressed.chooses ? [pressed.formButton] : pressed.captions;
    const guesses = consent === 'model' || consent === 'unmarked';
    if (consent !== 'pays' && (isCardNumber(value) || (types && isCardField(control?.hints ?? ''))))
      throw this.refuse('it enters card details', consent);
    const loose = consent === 'model' && (pressed?.isButton || pressed?.chooses);
    if (guesses && labels.some((label) => pays(label) || (loose && sells(label))))
      throw this.refuse("the control's label says that it pays", consent);

    // What the last gesture set off may still be on its way.
    const idle =
      /^(hover|move|scroll)$/.test(action.do) ||
      (!pressed && consent === this.actor && (consent === 'model' || !/goto|reload/.test(action.do)));
    if (idle && this.watch?.sign) return;
    const watch = consent === 'pays' ? undefined : await this.findWatch(action, pressed, labels);
    [this.watch, this.actor] = [watch, consent];
  }

  /** Whether a `confirm` with this message must be dismissed. */
  refusesDialog(message: string): boolean {
    const guesses = this.actor === 'model' || this.actor === 'unmarked';
    return (
      guesses && (pays(message) || AMOUNT.test(message)) && Boolean(this.refuse('a dialog asks to pay', this.actor))
    );
  }

  private async findWatch(action: Action, pressed: Control | undefined, labels: string[]): Promise<Watch> {
    const { consent } = this;
    const loads = action.do === 'goto' || action.do === 'reload';
    if (loads && this.answersPayment) return { sign: "a payment's answer", gets: 'none' };
    if (loads && consent !== 'model') return UNSIGNED;
    const { means, amounts } = await readSigns(await listVisibleFrames(this.page));
    const submits = Boolean(pressed && (pressed.submits || pressed.chooses));
    const labelled = (test: (label: string) => boolean): boolean => labels.some(test);
    if (consent === 'model') {
      // Beside a card, any link may be the one that pays. Beside a price, most lead to a product.
      if (means) return { sign: means, gets: pressed?.aside && !submits ? 'none' : pressed ? 'all' : 'pages' };
      if (amounts.length === 0 || labelled((label) => ADDS_TO_BASKET.test(label))) return UNSIGNED;
      const sendsForm = (submits || pressed?.isButton) && !labelled((label) => MOVES_ON.test(label));
      return { sign: 'an amount of money', gets: labelled(commits) ? 'all' : sendsForm ? 'pages' : 'none' };
    }
    // A person approved this action, so prices alone don't stop it.
    if (!pressed) return UNSIGNED;
    if (means) return { sign: means, gets: submits ? 'pages' : 'none' };
    const beside = ({ top, bottom, aside }: (typeof amounts)[number]): boolean =>
      !aside && bottom > pressed.top - BESIDE_PX && top < pressed.bottom + BESIDE_PX;
    const names = (label: string): boolean => AMOUNT.test(label) && !ADDS_TO_BASKET.test(label);
    const priced = ((pressed.isButton || submits) && labelled(names)) || (labelled(commits) && amounts.some(beside));
    return priced && consent === 'unmarked' ? { sign: 'an amount of money', gets: 'none' } : UNSIGNED;
  }

  private findSign(): string | undefined {
    return this.watch && (this.watch.sign ?? (this.usesPaymentRequest ? 'a payment request' : undefined));
  }

  private holdsBack(request: Request): boolean {
    const changes = !/^(GET|HEAD|OPTIONS)$/.test(request.method()) && !GRAPHQL_QUERY.test(request.postData() ?? '');
    // The page goes on running until the browser is closed.
    if (this.refusal) return changes || request.isNavigationRequest();
    if (!this.watch) return false;
    const [sign, navigates] = [this.findSign(), request.isNavigationRequest()];
    const { pathname, search } = new URL(request.url());
    const charges = this.actor !== 'no-payment' && CHARGING_PATH.test(pathname);
    // Opening /pay or asking for /payments is not yet paying.
    const fetchesCharge = charges && !/payment/i.test(pathname) && (!navigates || /charge/i.test(pathname));
    const { gets } = this.watch;
    const asks = navigates || /^(fetch|xhr)$/.test(request.resourceType());
    const closes = this.actor === 'model' && CLOSING_ADDRESS.test(pathname + search);
    const byGet = fetchesCharge || (asks && (closes || gets === 'all')) || (navigates && gets === 'pages');
    // Nothing waits for these, so the run can go on without them.
    const reports = !navigates && (request.resourceType() === 'ping' || REPORTING_PATH.test(pathname));
    if (sign && (changes || byGet))
      return (reports && !charges) || Boolean(this.refuse(`it submits a page that shows ${sign}`, this.actor));
    return changes && charges && Boolean(this.refuse('it posts to an address for payments', this.actor));
  }

  private relay(socket: WebSocketRoute): void {
    const server = socket.connectToServer();
    socket.onMessage((message) => {
      const sign = HEARTBEAT.test(String(message)) ? undefined : this.findSign();
      if (sign) this.refuse(`it submits a page that shows ${sign}`, this.actor);
      if (!this.refusal) server.send(message);
    });
  }

  private refuse(why: string, consent: Consent): CrashtestError {
    this.refusal ??=
      consent === 'model'
        ? new CrashtestError('policy-breach', `A model never pays, so its action was stopped: ${why}.`, {
            next: "If you want it done, write the step's actions.",
          })
        : new CrashtestError(UNMARKED, `An action that is not marked to pay was stopped: ${why}.`, {
            next: `${/amount|label|dialog|address/.test(why) ? HOW_TO_MARK : MARK_AS_PAYING}.`,
          });
    return this.refusal;
  }
}
