// What a host sends to any App.

interface ToolResult {
  content?: { type: string; text?: string }[];
  structuredContent?: object;
  isError?: boolean;
}

type DisplayMode = 'inline' | 'fullscreen' | 'pip';

interface HostContext {
  displayMode?: DisplayMode;
  availableDisplayModes?: DisplayMode[];
  containerDimensions?: { height?: number; maxHeight?: number };
  theme?: 'light' | 'dark';
  styles?: { variables?: Record<string, string | undefined> };
}
