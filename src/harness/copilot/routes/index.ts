import type { Routes } from '../../routes.js';
import { readPolicy } from './policy.js';
import { control, guarded } from './sessions.js';

export const routes: Routes = { readPolicy, control, guarded };
