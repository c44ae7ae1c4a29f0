// What a host sends to any App.

interface ToolResult {
  content?: { type: string; text?: string }[];
  structuredContent?: object;
  isError?: boolean;
}

interface HostContext {
  theme?: 'light' | 'dark';
  styles?: { variables?: Record<string, string | undefined> };
}
