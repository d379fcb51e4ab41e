import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/', 'demo-output/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  { files: ['tests/**', '*.js'], languageOptions: { globals: globals.node } },
];
