import { Component, type ReactNode, useEffect, useRef } from 'react';
import { Link, useLocation } from 'wouter';
import { Problem } from './states.tsx';

export function Shell({ menu, children }: { menu?: ReactNode; children: ReactNode }): ReactNode {
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(location);
  // A new screen starts at its top, for the keyboard too.
  useEffect(() => {
    if (shown.current === location) return;
    shown.current = location;
    if (/\/evidence\/\d+$/.test(location)) return;
    main.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [location]);
  return (
    <>
      <button type="button" className="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header className="top">
        <Link href="/" className="brand">
          <svg viewBox="0 0 32 32" aria-hidden="true">
            <circle cx="16" cy="16" r="15" fill="currentColor" />
            <path d="M16 3a13 13 0 0 1 13 13H3a13 13 0 0 0 13 13z" className="ink" />
          </svg>
          Crashtest
        </Link>
        {menu && <nav aria-label="Screens">{menu}</nav>}
      </header>
      <main ref={main} tabIndex={-1}>
        <Boundary location={location}>{children}</Boundary>
      </main>
    </>
  );
}

type BoundaryState = { error?: unknown; location?: string };

/** A record from someone else's bundle may hold what no screen expects. */
class Boundary extends Component<{ location: string; children: ReactNode }, BoundaryState> {
  override state: BoundaryState = {};

  static getDerivedStateFromError(error: unknown): BoundaryState {
    return { error };
  }

  static getDerivedStateFromProps({ location }: { location: string }, state: BoundaryState): BoundaryState | null {
    return location === state.location ? null : { location, error: undefined };
  }

  override render(): ReactNode {
    return this.state.error ? (
      <Problem title="This screen could not be drawn" error={this.state.error} />
    ) : (
      this.props.children
    );
  }
}

export function Heading({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  useEffect(() => {
    document.title = `${title} · Crashtest`;
  }, [title]);
  return (
    <div className="heading">
      <h1>{title}</h1>
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function Panel({
  title,
  aside,
  kind = '',
  children,
}: {
  title: string;
  aside?: ReactNode;
  kind?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section className={`panel ${kind}`}>
      <div className="panel-top">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
