import { ofStructure } from './rabbitmq-filter-sets.js';
import { rabbitmqSql } from './rabbitmq-sql.js';
import type { Target } from './target.js';

export const rabbitmq: Target = { ...rabbitmqSql, ofStructure };
