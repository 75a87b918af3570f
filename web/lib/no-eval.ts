import { config } from 'zod';

// Zod would try `new Function`, which the page's policy forbids and reports. Import this before any schema.
config({ jitless: true });
