import { z } from 'zod';

// The content security policy forbids eval, which zod tries as soon as a schema is made.
z.config({ jitless: true });
