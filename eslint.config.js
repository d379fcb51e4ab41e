import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/', 'demo-output/'] },
  js.configs.recommended,
  {
    rules: {
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
      eqeqeq: 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['**/*.mjs', '*.js'], languageOptions: { globals: globals.node } },
  // The browser tests hand functions to a page.
  { files: ['server/**', 'api/**', 'tests/full/**'], languageOptions: { globals: globals.browser } },
];
