// SMTP replies, as of the last `npm run generate`.
export const REPLIES = {
  MAILBOX_BUSY: { status: '4.2.1', retry: true },
  MAILBOX_FULL: { status: '4.2.2', retry: {{reply.mailboxRetry}} },
  SYSTEM_FULL: { status: '4.3.1', retry: {{reply.systemRetry}} },
  SERVER_RESTARTING: { status: '4.3.2', retry: true },
  NO_ANSWER: { status: '4.4.1', retry: true },
  CONNECTION_DROPPED: { status: '4.4.2', retry: {{reply.connectionRetry}} },
  RATE_LIMITED: { status: '4.7.0', retry: {{reply.rateRetry}} },
  UNKNOWN_USER: { status: '5.1.1', retry: false },
  UNKNOWN_DOMAIN: { status: '5.1.2', retry: false },
  MESSAGE_TOO_BIG: { status: '5.3.4', retry: false },
  SENDER_BLOCKED: { status: '5.7.1', retry: false },
};
