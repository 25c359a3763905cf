// Keeps a session's actions until they are printed, agent by agent. SQLite moves them to a temp file if they are many.
import { Database } from '../../base/sqlite.js';
import type { ActionSink } from './report.js';
import type { ReportAction } from './report-model.js';

export class ActionStore implements ActionSink {
  private readonly db = new Database('');

  constructor() {
    this.db.exec(`CREATE TABLE actions (place INTEGER PRIMARY KEY, agent TEXT, json TEXT);
      CREATE INDEX actions_by_agent ON actions (agent); BEGIN`);
  }

  add(agent: string, order: number, action: ReportAction): void {
    this.db.run('REPLACE INTO actions VALUES (?, ?, ?)', order, agent, JSON.stringify(action));
  }

  *of(agent: string): Generator<ReportAction> {
    const sql = 'SELECT place, json FROM actions WHERE agent = ? AND place > ? ORDER BY place LIMIT 25';
    for (let after = -1; ; ) {
      const rows = this.db.all<{ place: number; json: string }>(sql, agent, after);
      const last = rows.at(-1);
      if (!last) return;
      for (const { json } of rows) yield JSON.parse(json);
      after = last.place;
    }
  }

  close(): void {
    this.db.close();
  }
}
