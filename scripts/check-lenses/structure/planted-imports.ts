/** A TypeScript project with a cycle through each way of importing, and near misses beside them. */
export const PLANTED_IMPORTS: Record<string, string> = {
  'tsconfig.json':
    '{ "compilerOptions": { "module": "esnext", "baseUrl": ".", "paths": { "@/*": ["alias/*"] } } }',
  'pair/a.ts': "import { b } from './b';\nexport const a = () => b;",
  'pair/b.ts': "import { a } from './a.js';\nexport const b = () => a;",
  'pair/outside.ts': "import { a } from './a';\nexport const outside = a;",
  'barrel/index.ts': "export * from './one';\nexport { Two } from './two';",
  'barrel/one.ts': "import { Two } from '.';\nexport const one = () => Two;",
  'barrel/two.tsx': "import { one } from '../barrel';\nexport const Two = () => <p>{one}</p>;",
  'alias/a.ts': "import '@/b';",
  'alias/b.ts': "import 'alias/c';",
  'alias/c.ts': "import './a';",
  'lazy/a.ts': "export const a = () => import('./b');",
  'lazy/b.ts': "import { a } from './a';\nexport const b = a;",
  'common/a.js': "module.exports = require('./b');",
  'common/b.js': "module.exports = () => require('./a.js');",
  'types/a.ts': "import type { B } from './b';\nexport const a = (b: B) => b;",
  'types/b.ts': "import { a } from './a';\nexport type B = number;\nexport const b = a(1);",
  'plain/a.ts': "import { B } from './b';\nexport const a = (b: B) => b;",
  'plain/b.ts': "import { a } from './a';\nexport class B {}\nexport const b = a(new B());",
  'quoted/a.ts': "// import './b';\nexport const a = \"import './b'\";",
  'quoted/b.ts': "import './a';",
};
