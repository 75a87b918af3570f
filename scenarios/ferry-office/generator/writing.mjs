// Decisions, runbooks and messages to passengers.
import { lines, pad, slug, table } from './tools.mjs';

// Title | why | what was decided
export const DECISIONS = table(`
Keep money in pence | The old till rounded pounds differently from the card terminal, and the books were out most days. | Every amount is a whole number of pence. Only templates show pounds.
Use no packages | Ticket offices update over slow island links, and an install often failed half way. | We use what Node ships with.
Keep timetables in git | Planners mailed spreadsheets, and nobody knew which one was printed. | Each route has one CSV file, and changes are reviewed like code.
Write times as local time | A boat leaves at 07:15 whatever the clocks did last night. | Timetables hold local times with no zone. Logs use UTC.
Never edit a migration | Staging and production drifted apart after a fix to an old file. | A merged migration is final. Mend it with a new one.
Return problems as a list | Clerks fixed one field at a time while a queue built up. | A check returns everything that is wrong at once.
Sell while offline | Storms take the island links down for days. | A kiosk keeps its sales on its own disk, and uploads them when it can.
Keep manifests for seven years | The coastguard may ask who was on any sailing. | Each night's job copies manifests to the archive share.
Give islanders one discount | Five overlapping schemes confused clerks and passengers alike. | Islanders pay 70% of any fare. Nothing else stacks on it.
Publish one feed | Each journey planner wanted its own format. | We build one set of CSV files, and planners convert it.
`);

export function addDecision(index) {
  const [title, why, what] = DECISIONS[index];
  const text = lines(`# ${index + 1}. ${title}`, '', '## Why', '', why, '', '## Decision', '', what);
  return {
    message: `Record a decision: ${title.toLowerCase()}`,
    files: { [`docs/decisions/${pad(index + 1, 3)}-${slug(title)}.md`]: text },
  };
}

export const RUNBOOKS = table(`
Card terminal down | Take cash, or put the fare on account. | Note each booking's number on the till sheet. | Ring the bank if it lasts an hour.
Vessel breakdown | Add a defect with the severity "stop". | Cancel the vessel's sailings for the day. | Ask the fleet desk for the relief boat. | Text everyone who is booked.
Overbooked deck | Board ambulances and livestock first. | Offer the next sailing and a voucher. | Record the lane metres that were really used.
Low tide at Ronach | Check the tide table a week ahead. | Move any sailing within an hour of a spring low. | Tell the school if the first boat moves.
New starter | Add the crew member and their certificates. | Book the survival course if they have none. | Pair them with a mate for five shifts.
Till does not balance | Count the float again with a second clerk. | Compare the card total with the terminal's slip. | Report any gap over five pounds to finance.
`);

export function addRunbook([title, ...steps]) {
  const text = lines(`# ${title}`, '', steps.map((step, index) => `${index + 1}. ${step}`));
  return { message: `Add a runbook: ${title}`, files: { [`docs/runbooks/${slug(title)}.md`]: text } };
}

const MESSAGES = table(`
Booking confirmed | You are booked on the $departs from $port on $day. | Please check in $checkIn minutes before.
Sailing cancelled | The $departs from $port on $day is cancelled. | You can move to another sailing or have your money back.
Sailing delayed | The $departs from $port is about $minutes minutes late. | Check-in closes at the usual time.
Refund sent | We have refunded $amount for booking $booking. | It can take five working days to reach you.
Pass expiring | Your season pass for $route ends on $day. | Renew it online or at any staffed port.
Place available | A place has come free on the $departs from $port. | We will hold it for two hours.
Item found | We have found what you left on board. | It is at the $port office for the next 28 days.
`);

export function addMessages(channel) {
  const files = MESSAGES.map(([title, news, more]) => [
    `templates/${channel}/${slug(title)}.txt`,
    channel === 'sms'
      ? `Harbourline: ${news}\n`
      : lines(`Subject: ${title}`, '', 'Dear $name,', '', `${news} ${more}`, '', 'Harbourline Ferries'),
  ]);
  return { message: `Write to passengers by ${channel === 'sms' ? 'text' : channel}`, files: Object.fromEntries(files) };
}
